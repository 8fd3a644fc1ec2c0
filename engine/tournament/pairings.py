"""Holds what a club night and a knockout share: players, and the pairings between them.

A pairing is first to come. Then it is started, which puts it in play. At last it is settled, which
gives it its result. The bot makes a game for each pairing that is started.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from engine.moves import other
from engine.tournament.marks import Mark, Marks

MIN_PLAYERS = 3
MAX_PLAYERS = 64


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two players who are to meet: for one game at a club night, or for a match in a knockout."""

    number: int
    players: tuple[int, int]
    # 1 for the first pairing to be started or settled, 2 for the next, and so on. It is None
    # until then, and a pairing that is reopened keeps it.
    start_order: int | None = None
    in_play: bool = False
    # The result, in the same order as `players`, or None until the pairing is settled.
    marks: Marks | None = None

    @property
    def to_come(self) -> bool:
        """Whether the pairing is neither in play nor settled."""
        return not self.in_play and self.marks is None

    def opponent_of(self, player: int) -> int:
        """Return the other player of this pairing."""
        return self.players[other(self.players.index(player))]

    def mark_of(self, player: int) -> Mark | None:
        """Return one player's result, or None if the pairing is not settled."""
        return self.marks[self.players.index(player)] if self.marks else None


@dataclass(frozen=True)
class Contest(ABC):
    """An event's players and pairings. It never changes: each change returns a new contest."""

    # The marks of a player whose opponent forfeits, and of one who forfeits.
    _forfeit_win: ClassVar[Mark]
    _forfeit_loss: ClassVar[Mark]

    # Any distinct numbers, in the order in which they were drawn.
    players: tuple[int, ...]
    pairings: tuple[Pairing, ...]
    # The players who have left the event or been removed. They stay in `players` too.
    dropped: frozenset[int]

    @abstractmethod
    def due(self) -> list[Pairing]:
        """Return the pairings to start now. No player is in two of them, or is already playing."""

    @abstractmethod
    def places(self) -> dict[int, int]:
        """Return each player's place so far, best first. Players who are level share a place."""

    @abstractmethod
    def games_left(self, player: int) -> int:
        """Return how many games or ties a player is sure to have yet, with any that is in play."""

    @property
    def in_play(self) -> list[Pairing]:
        """The pairings that have been started and are not yet settled."""
        return [pairing for pairing in self.pairings if pairing.in_play]

    @property
    def over(self) -> bool:
        """Whether nothing is in play and nothing is left to start."""
        return not self.in_play and not self.due()

    @property
    def still_in(self) -> set[int]:
        """The players who have not been dropped."""
        return set(self.players) - self.dropped

    def in_play_for(self, player: int) -> Pairing | None:
        """Return the pairing that a player has in play, or None."""
        return next((pairing for pairing in self.in_play if player in pairing.players), None)

    def pairing(self, number: int) -> Pairing:
        """Return the pairing that has this number. It must exist."""
        return next(pairing for pairing in self.pairings if pairing.number == number)

    def start(self, number: int) -> Self:
        """Return the contest with this pairing put in play."""
        return self._with_pairing(replace(self._with_start_order(number), in_play=True))

    def settle(self, number: int, marks: Marks) -> Self:
        """Return the contest with this pairing given its result."""
        return self._with_pairing(
            replace(self._with_start_order(number), in_play=False, marks=marks)
        )

    def forfeit(self, number: int, losers: Collection[int], *, excused: bool) -> Self:
        """Return the contest with this pairing forfeited by one of its players, or by both.

        Unless they are `excused`, as by a ruling, it is a no-show.
        """
        return self.settle(number, self._forfeit_marks(self.pairing(number), losers, excused))

    def result_of(self, pairing: Pairing) -> Marks | None:
        """Return the marks that count for a pairing, or None if it has yet to get any.

        One to come that has a dropped player counts as their forfeit, without being settled. So a
        player who is taken back can still play it.
        """
        if pairing.to_come and self._has_dropped_player(pairing):
            return self._forfeit_marks(pairing, self.dropped, excused=True)
        return pairing.marks

    def reopen(self, number: int) -> Self:
        """Return the contest with this pairing to come again, whether it was in play or settled.

        It becomes due when both its players are free.
        """
        return self._with_pairing(replace(self.pairing(number), in_play=False, marks=None))

    def drop(self, player: int) -> Self:
        """Return the contest with this player dropped, so that nothing more starts for them.

        A pairing of theirs that is in play must still be settled.
        """
        return replace(self, dropped=self.dropped | {player})

    def take_back(self, player: int) -> Self:
        """Return the contest with this player no longer dropped. What is settled stays settled."""
        return replace(self, dropped=self.dropped - {player})

    def _has_dropped_player(self, pairing: Pairing) -> bool:
        return not self.dropped.isdisjoint(pairing.players)

    def _forfeit_marks(self, pairing: Pairing, losers: Collection[int], excused: bool) -> Marks:
        loss = self._forfeit_loss._replace(excused=excused)
        first, second = (loss if each in losers else self._forfeit_win for each in pairing.players)
        return first, second

    def _with_start_order(self, number: int) -> Pairing:
        """Return a pairing, with the next `start_order` given to it if it has none yet."""
        pairing = self.pairing(number)
        if pairing.start_order:
            return pairing
        latest = max(each.start_order or 0 for each in self.pairings)
        return replace(pairing, start_order=latest + 1)

    def _with_pairing(self, changed: Pairing) -> Self:
        """Return the contest with `changed` in place of the pairing that has its number."""
        pairings = (changed if each.number == changed.number else each for each in self.pairings)
        return replace(self, pairings=tuple(pairings))
