"""Works out how a better card gains: by scoring more, or by stopping the opponents from scoring."""

from enum import Enum, auto
from typing import NamedTuple

from engine.coach.candidates import cards_of
from engine.strategy import expert, family, tables
from engine.strategy.expert import Candidate
from engine.strategy.figures import PlayOutlook
from engine.views import SeatView

# A show that is less likely than this to be reached is left out of account.
_LEAST_SHOW_CHANCE = 0.05
# A gain in average points that is smaller than this is no gain.
_NOTICEABLE_POINTS = 0.05


class Aim(Enum):
    """One of the two ways in which a card can gain."""

    SCORE = auto()
    STOP_THEM = auto()


class Aims(NamedTuple):
    """The ways in which one card gains on another. Each list has the greater gain first."""

    # How it gains average points over the rest of the play.
    for_points: list[Aim]
    # How it gains wins before the show. It is empty if it gains more of its wins afterwards.
    for_pegging_out: list[Aim]
    # Whether the game may well get as far as the show after the better card.
    may_reach_show: bool


def aims_of(view: SeatView, best: Candidate, rival: Candidate) -> Aims:
    """Return how the card `best` gains on `rival`, from the search that ranked them."""
    if view.table.rules.seats > 2:
        outlooks = family.outlooks(view)
    else:
        outlooks = expert.outlooks(tables.load(), view)
    better, worse = (outlooks[cards_of(option.move)[0]] for option in (best, rival))

    more_for_me = better.my_points - worse.my_points
    points = {Aim.SCORE: more_for_me, Aim.STOP_THEM: best.points - rival.points - more_for_me}

    # Pegging out gains only the games that would be lost afterwards, and stopping them from
    # pegging out saves only the games that are then won.
    reach_show = _chance_of_show(better) + _chance_of_show(worse)
    won_afterwards = best.chance - better.i_peg_out + rival.chance - worse.i_peg_out
    share_won = won_afterwards / reach_show if reach_show >= _LEAST_SHOW_CHANCE else 0.5
    wins = {
        Aim.SCORE: (better.i_peg_out - worse.i_peg_out) * (1 - share_won),
        Aim.STOP_THEM: (worse.they_peg_out - better.they_peg_out) * share_won,
    }
    gain_afterwards = best.chance - rival.chance - sum(wins.values())
    return Aims(
        for_points=_main_aims(points, at_least=_NOTICEABLE_POINTS),
        for_pegging_out=_main_aims(wins, at_least=gain_afterwards),
        may_reach_show=_chance_of_show(better) >= _LEAST_SHOW_CHANCE,
    )


def _main_aims(gains: dict[Aim, float], at_least: float) -> list[Aim]:
    """Return the aim that gains most, and the other if it gains half as much.

    Return neither if the most is under `at_least`.
    """
    first, second = sorted(Aim, key=lambda aim: gains[aim], reverse=True)
    if gains[first] < at_least:
        return []
    return [first, second] if gains[second] >= gains[first] / 2 else [first]


def _chance_of_show(outlook: PlayOutlook) -> float:
    return 1 - outlook.i_peg_out - outlook.they_peg_out
