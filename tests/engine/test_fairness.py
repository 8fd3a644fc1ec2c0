"""docs/fairness.md, followed step by step with none of the engine's code."""

import hashlib
import hmac
import re
from pathlib import Path

import pytest

from engine import shuffle

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/fairness.md").read_text(encoding="utf-8")
RANKS = "A23456789TJQK"


def deck(seed, label):
    cards = [rank + suit for rank in RANKS for suit in "CDHS"]
    waiting, block, i = [], 0, 51
    while i >= 1:
        if not waiting:
            waiting = list(hmac.new(seed, f"{label}:{block}".encode(), hashlib.sha256).digest())
            block += 1
        n, b = i + 1, waiting.pop(0)
        if b < 256 - (256 % n):
            cards[i], cards[b % n] = cards[b % n], cards[i]
            i -= 1
    return cards


def first_dealer(seed, salt, seats=(0, 1), cut=1):
    ranks = [RANKS.index(card[0]) for card in deck(seed, f"{salt}:cut:{cut}")]
    lowest = [seat for seat in seats if ranks[seat] == min(ranks[each] for each in seats)]
    return first_dealer(seed, salt, lowest, cut + 1) if lowest[1:] else lowest[0]


@pytest.mark.parametrize("seed", [bytes(32), hashlib.sha256(b"crib").digest()], ids=["0", "hash"])
def test_the_page_gives_the_bots_cuts_and_decks(seed):
    for salt in (*range(100), 2**64 - 1):
        for seats in (2, 3, 4):
            assert shuffle.cut_winner(seed, salt, seats) == first_dealer(seed, salt, range(seats))
        for deal in (1, 2, 12):
            dealt = [card.code for card in shuffle.deck_for_deal(seed, salt, deal)]
            assert dealt == deck(seed, f"{salt}:deal:{deal}")


def test_the_pages_example_is_right():
    example = dict(
        re.findall(r"(?m)^(\w+(?: 1)?) +(.+)$", PAGE.split("An example")[1].split("```")[1])
    )
    seed, salt = bytes.fromhex(example["seed"]), example["salt"]
    assert example["fingerprint"] == hashlib.sha256(seed).hexdigest() == shuffle.fingerprint(seed)
    assert example["cut 1"].split() == deck(seed, f"{salt}:cut:1")[:2]
    assert example["deal 1"].split() == deck(seed, f"{salt}:deal:1")[:13]


@pytest.mark.parametrize(("version", "seats", "deals"), [(1, 2, 6), (2, 3, 6)])
def test_the_page_is_enough_to_check_the_decks_of_a_file(version, seats, deals):
    text = (ROOT / f"tests/cases/game_format_{version}.txt").read_text(encoding="utf-8")
    heading = dict(line.split(" ", 1) for line in text.splitlines()[:7])
    seed, salt = bytes.fromhex(heading["seed"]), heading["salt"]
    assert heading["dealer"] == f"{first_dealer(seed, salt, range(seats))} cut"
    decks = [cards.split() for cards in re.findall(r"\. deal (.+) =", text)]
    assert decks == [deck(seed, f"{salt}:deal:{number}") for number in range(1, deals + 1)]
