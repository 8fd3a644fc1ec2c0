"""Computes every deck of a game, and who deals first, from a seed and a salt.

The seed is chosen before the salt exists, so it can't be picked to favour anyone. It is revealed
when the game ends, so that anybody can check the decks. docs/fairness.md is the specification.
"""

import hashlib
import hmac
from collections.abc import Iterator, Sequence
from itertools import count

from engine.cards import DECK, Card, Cards

SEED_BYTES = 32
_BYTE_VALUES = 256

# One round of the cut for the first deal: each seat's card, or None for a seat that is already out.
Cut = tuple[Card | None, ...]


def fingerprint(seed: bytes) -> str:
    """Return the seed's SHA-256 hash, which can be shown while the seed is still secret."""
    return hashlib.sha256(seed).hexdigest()


def deck_for_deal(seed: bytes, salt: int, number: int) -> Cards:
    """Return the shuffled deck for a deal, top card first. Deals are numbered from 1."""
    return _shuffled(seed, f"{salt}:deal:{number}")


def cut_for_deal(seed: bytes, salt: int, seats: int = 2) -> tuple[Cut, ...]:
    """Return each round of the cut that decides who deals first.

    The seats that tie for the lowest rank cut again, until one is lowest alone.
    """
    cuts: list[Cut] = []
    cutting: Sequence[int] = range(seats)
    while len(cutting) > 1:
        deck = _shuffled(seed, f"{salt}:cut:{len(cuts) + 1}")
        cuts.append(tuple(deck[seat] if seat in cutting else None for seat in range(seats)))
        cutting = _lowest_seats(cuts[-1])
    return tuple(cuts)


def cut_winner(seed: bytes, salt: int, seats: int = 2) -> int:
    """Return the seat that cuts the lowest rank, and so deals first."""
    return _lowest_seats(cut_for_deal(seed, salt, seats)[-1])[0]


def _lowest_seats(cut: Cut) -> list[int]:
    """Return the seats that cut the lowest rank in one round."""
    lowest = min(card.rank for card in cut if card)
    return [seat for seat, card in enumerate(cut) if card and card.rank == lowest]


def _shuffled(seed: bytes, label: str) -> Cards:
    """Return the deck after a Fisher-Yates shuffle. Each label gives its own order."""
    deck = list(DECK)
    stream = _byte_stream(seed, label)
    for last in range(len(deck) - 1, 0, -1):
        choices = last + 1
        # The top few byte values would favour the low positions, so they are passed over.
        limit = _BYTE_VALUES - _BYTE_VALUES % choices
        pick = next(byte for byte in stream if byte < limit) % choices
        deck[last], deck[pick] = deck[pick], deck[last]
    return tuple(deck)


def _byte_stream(seed: bytes, label: str) -> Iterator[int]:
    """Yield random-looking bytes without end, always the same for one seed and label."""
    for block in count():
        yield from hmac.digest(seed, f"{label}:{block}".encode(), "sha256")
