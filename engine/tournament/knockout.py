"""Runs a knockout: it lays out the bracket, and moves each winner on through it.

A "tie" is one meeting in the bracket, not a drawn game. A "bye" is a missing opponent, against whom
a player goes on without playing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from engine.tournament.marks import Mark, Marks
from engine.tournament.pairings import Contest, Pairing

# The most games in a match, unless the organiser chooses another number.
BEST_OF = 3


class Slot(NamedTuple):
    """A place for one player in the bracket. One that is decided and has no player is a bye."""

    player: int | None = None
    # False while it waits for the winner of an earlier tie.
    decided: bool = True


_BYE = Slot(player=None, decided=True)
_UNDECIDED = Slot(player=None, decided=False)


class Tie(NamedTuple):
    """One meeting in the bracket: two slots, and the winner who goes on to the next round."""

    # The final is tie 1, and the winners of ties 2n and 2n + 1 meet in tie n.
    number: int
    slots: tuple[Slot, Slot]
    # There is a pairing, with the tie's number, once both slots have a player.
    pairing: Pairing | None
    winner: Slot


def ties_in_round(number: int) -> int:
    """Return how many ties are in the same round as this tie: 1 for the final, then 2, 4, 8."""
    # A round of n ties has the numbers from n to 2n - 1.
    ties = 1
    while 2 * ties <= number:
        ties *= 2
    return ties


@dataclass(frozen=True)
class Knockout(Contest):
    """An event in which the winner of each match goes on to the next round, until one is left."""

    # A knockout has no card points and no spread.
    _forfeit_win = Mark(won=True)
    _forfeit_loss = Mark(forfeited=True)

    @classmethod
    def drawn(cls, players: Sequence[int]) -> Self:
        """Return a new knockout with its first pairings made. The caller puts `players` in order.

        The first two can meet only in the final, and those at the start get any byes.
        """
        return cls(tuple(players), pairings=(), dropped=frozenset())._advanced()

    @cached_property
    def rounds(self) -> list[list[Tie]]:
        """The bracket, as the ties of each round from the first round to the final."""
        pairings = {pairing.number: pairing for pairing in self.pairings}
        rounds = []
        slots = _first_slots(self.players)
        while len(slots) > 1:
            first_number = len(slots) // 2
            neighbours = zip(slots[::2], slots[1::2], strict=True)
            ties = [
                Tie(number, pair, pairings.get(number), _winner(pair, pairings.get(number)))
                for number, pair in enumerate(neighbours, start=first_number)
            ]
            rounds.append(ties)
            slots = [tie.winner for tie in ties]
        return rounds

    @cached_property
    def ties_reached(self) -> dict[int, list[Tie]]:
        """By player, the ties that they have reached, from the first round on.

        The bracket passes a dropped player on through a bye, so that they can be taken back. That
        reaches them nothing, unless it was their bye in the draw.
        """
        reached: dict[int, list[Tie]] = {}
        for round_ties in self.rounds:
            for tie in round_ties:
                for slot in tie.slots:
                    if slot.player is not None:
                        reached.setdefault(slot.player, []).append(tie)
        for player in self.dropped:
            ties = reached[player]
            while len(ties) > 2 and not ties[-2].pairing and not _has_played(player, ties[-1]):
                ties.pop()
        return reached

    def goes_on_by_bye(self, player: int, tie: Tie) -> bool:
        """Return whether a player gets through this tie for want of an opponent."""
        ties = self.ties_reached[player]
        got_through = ties[:-1] if player in self.dropped else ties
        return not tie.pairing and tie.winner.player == player and tie in got_through

    @property
    def champion(self) -> int | None:
        """The winner of the final. None if it has no winner yet, or ever, or they were dropped."""
        final = self.rounds[-1][0]
        player = final.winner.player
        return None if player in self.dropped else player

    @property
    def still_in(self) -> set[int]:
        """The players who have been neither dropped nor beaten."""
        beaten = set()
        for pairing in self.pairings:
            if pairing.marks:
                for player, mark in zip(pairing.players, pairing.marks, strict=True):
                    if not mark.won:
                        beaten.add(player)
        return super().still_in - beaten

    def due(self) -> list[Pairing]:
        """Return every pairing to come, since one is made only when both its players are free."""
        return [pairing for pairing in self.pairings if pairing.to_come]

    def games_left(self, player: int) -> int:
        """Return 1 for a player who is still in and has yet to win the final, and otherwise 0."""
        return int(player in self.still_in and player != self.champion)

    def places(self) -> dict[int, int]:
        """Return each player's place so far, best first, by the last round that they reached.

        The champion is 1 and the other finalist 2. Those who went out in the round before share
        place 3, and those before them 5, 9 and so on.
        """
        places = {
            player: ties_in_round(ties[-1].number) + 1 for player, ties in self.ties_reached.items()
        }
        if self.champion is not None:
            places[self.champion] = 1
        best_first = sorted(places, key=lambda player: places[player])
        return {player: places[player] for player in best_first}

    def settle(self, number: int, marks: Marks) -> Self:
        """Return the knockout with this tie given its result, and its winner moved on."""
        return super().settle(number, marks)._advanced()

    def drop(self, player: int) -> Self:
        """Return the knockout with this player dropped, and any tie of theirs to come forfeited."""
        return super().drop(player)._advanced()

    def can_reopen(self, number: int) -> bool:
        """Return whether a tie may be played again: no tie that it leads to may have a result."""
        later = _later_ties(number)
        return not any(pairing.marks for pairing in self.pairings if pairing.number in later)

    def reopen(self, number: int) -> Self:
        """Return the knockout with this tie to come again, and the pairings it led to removed.

        One of those may be in play. Its game is then the caller's to stop.
        """
        later = _later_ties(number)
        pairings = super().reopen(number).pairings
        kept = tuple(pairing for pairing in pairings if pairing.number not in later)
        return replace(self, pairings=kept)._advanced()

    def _advanced(self) -> Self:
        """Return the knockout with a pairing for every tie that has both its players.

        Each pairing to come that has a dropped player is settled as a forfeit.
        """
        pairings = list(self.pairings)
        for ties in self.rounds:
            for tie in ties:
                first, second = tie.slots
                if tie.pairing is None and first.player is not None and second.player is not None:
                    pairings.append(Pairing(tie.number, (first.player, second.player)))
        advanced = replace(self, pairings=tuple(pairings))
        for pairing in advanced.due():
            if marks := advanced.result_of(pairing):
                # `settle` calls this method again, which deals with any other forfeits.
                return advanced.settle(pairing.number, marks)
        return advanced


def _has_played(player: int, tie: Tie) -> bool:
    """Return whether a player has a result in a tie, and did not forfeit it."""
    mark = tie.pairing.mark_of(player) if tie.pairing else None
    return mark is not None and not mark.forfeited


def _later_ties(number: int) -> set[int]:
    """Return the numbers of the ties on the way from this tie to the final, without its own."""
    later = set()
    while number > 1:
        number //= 2
        later.add(number)
    return later


def _first_slots(players: Sequence[int]) -> list[Slot]:
    """Return the first round's slots from top to bottom, filled up to a power of two with byes.

    The players are placed as seeded players would be, the first against the last. The byes count
    as the last seeds, so they are spread evenly and two never meet.
    """
    seeds = [0]
    while len(seeds) < len(players):
        # Double the bracket by giving each seed its opponent: [0, 1] becomes [0, 3, 1, 2].
        last_seed = 2 * len(seeds) - 1
        doubled = []
        for seed in seeds:
            doubled += [seed, last_seed - seed]
        seeds = doubled
    return [Slot(players[seed]) if seed < len(players) else _BYE for seed in seeds]


def _winner(slots: tuple[Slot, Slot], pairing: Pairing | None) -> Slot:
    """Return the slot that a tie sends to the next round: a player, a bye, or one undecided."""
    if pairing and pairing.marks:
        for slot, mark in zip(slots, pairing.marks, strict=True):
            if mark.won:
                return slot
        # Neither player won, so the next opponent has a bye.
        return _BYE
    first, second = slots
    # Whatever faces a bye goes on as it is, even another bye or an undecided slot.
    if first == _BYE:
        return second
    if second == _BYE:
        return first
    return _UNDECIDED
