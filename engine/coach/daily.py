"""Makes the daily problem: six cards and a score at which one throw is clearly the best."""

import hmac
from itertools import count

from engine.coach import costs
from engine.coach.candidates import group_alike, obvious_points
from engine.question import Problem
from engine.rules import Rules
from engine.shuffle import deck_for_deal
from engine.views import SeatView

# The two scores in a problem are at most this many points apart.
_MAX_LEAD = 14
# If either player's chance of winning is below this, there is little left to decide.
_MIN_CHANCE = 0.15
# On about one day in this many, the obvious throw is the answer. If it never were, players could
# simply rule it out.
_OBVIOUS_DAY_ONE_IN = 3
# The answer must beat the next best throw by at least this `Cost.size`, in points.
_CLEAR_MARGIN = 0.3
# An obvious answer that beats the next best throw by this much is no puzzle.
_TOO_EASY_MARGIN = 1.5


def daily_problem(secret: bytes, day: int) -> Problem:
    """Return the problem for a day, counted from 1970. The same arguments give the same problem.

    It tries random problems until one has a clear answer of the kind wanted that day. On some
    days that is the obvious throw, which keeps the most points, and on the rest it is another.
    """
    seed = hmac.digest(secret, f"day:{day}".encode(), "sha256")
    wants_obvious = seed[0] % _OBVIOUS_DAY_ONE_IN == 0
    problems = (_random_problem(seed, attempt) for attempt in count(1))
    return next(problem for problem in problems if _is_worth_setting(problem.view, wants_obvious))


def _random_problem(seed: bytes, attempt: int) -> Problem:
    """Return random cards, scores and owner of the crib, which the two arguments fully decide."""
    random_bytes = hmac.digest(seed, f"board:{attempt}".encode(), "sha256")
    crib_byte, score_byte, lead_byte = random_bytes[:3]
    rules = Rules()
    highest_score = rules.length - 1
    my_score = score_byte % highest_score
    # This runs from -_MAX_LEAD to _MAX_LEAD.
    their_lead = lead_byte % (2 * _MAX_LEAD + 1) - _MAX_LEAD
    their_score = min(max(my_score + their_lead, 0), highest_score)
    cards = tuple(sorted(deck_for_deal(seed, 0, attempt)[: rules.cards_dealt]))
    return Problem(cards, own_crib=crib_byte % 2 == 1, scores=(my_score, their_score))


def _is_worth_setting(view: SeatView, wants_obvious: bool) -> bool:
    """Return whether the game is still open and one throw, of the kind wanted, is clearly best."""
    options = costs.ranked_candidates(view)
    groups = group_alike(options)
    best, second_best = groups[0][0], groups[1][0]
    margin = costs.cost_of(view, best, second_best).size
    is_open_game = _MIN_CHANCE < best.chance < 1 - _MIN_CHANCE
    if not is_open_game or margin < _CLEAR_MARGIN:
        return False
    most_points = max(obvious_points(view, option) for option in options)
    is_obvious = obvious_points(view, best) == most_points
    if wants_obvious:
        return is_obvious and margin < _TOO_EASY_MARGIN
    return not is_obvious
