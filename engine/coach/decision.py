"""Judges a throw or a card against Expert's choice, using only what the player could see."""

from typing import NamedTuple

from engine.coach import costs
from engine.coach.candidates import cards_of, group_alike, ranks_in
from engine.coach.costs import FREE, Cost, cost_of
from engine.coach.hint import explain
from engine.moves import Lay, Throw
from engine.strategy.expert import Candidate
from engine.views import SeatView


class Decision(NamedTuple):
    """A throw or a card that a player chose, with all the options that they had."""

    # What the player could see just before choosing.
    view: SeatView
    # Every option, best first.
    options: tuple[Candidate, ...]
    # The option that the player chose.
    made: Candidate

    @property
    def best(self) -> Candidate:
        """The option that Expert would have chosen."""
        return self.options[0]

    @property
    def cost(self) -> Cost:
        """What the player's choice gave up against Expert's."""
        return cost_of(self.view, self.best, self.made)

    @property
    def is_best(self) -> bool:
        """Whether the player chose Expert's cards, or the same ranks in other suits at no cost."""
        return self.cost == FREE and ranks_in(self.made) == ranks_in(self.best)

    @property
    def recommended(self) -> Candidate:
        """The option to advise: Expert's, or the player's own if it differs only in suits."""
        return self.made if self.is_best else self.best

    def reason(self) -> str:
        """Return why `recommended` is best, compared with the player's choice if that was worse."""
        others = [option for option in self.options if option != self.recommended]
        return explain(self.view, [self.recommended, *others], instead_of=self.made)

    def shortlist(self, length: int) -> list[Candidate]:
        """Return the best `length` options, followed by the player's if it is not among them.

        Options that are alike are listed once, as the player's own if it is one of them.
        """
        best_groups = group_alike(self.options)[:length]
        shortlist = [self.made if self.made in group else group[0] for group in best_groups]
        if self.made not in shortlist:
            shortlist.append(self.made)
        return shortlist


def is_choice(view: SeatView) -> bool:
    """Return whether a seat that must move has a real choice: a throw, or cards of several ranks.

    Suits do not score in the play, so two cards of one rank are no choice.
    """
    playable_ranks = {card.rank for card in view.playable}
    # No card is playable while the seat has yet to throw, so a throw gives an empty set.
    return len(playable_ranks) != 1


def judge(view: SeatView, move: Throw | Lay) -> Decision:
    """Return a legal move together with Expert's ranking of all the options that the seat had."""
    options = costs.ranked_candidates(view)
    made = next(option for option in options if cards_of(option.move) == cards_of(move))
    return Decision(view, tuple(options), made)
