"""Checks a whole reason: every claim in it, and what it must and must not say.

The claims that any reason may make are here. The rest are in `throw_claims.py` and `lay_claims.py`.
"""

import re

from bot.render.coach.rulebook import PAGES
from engine.scoring import score_play
from tests.engine.coach import lay_claims, throw_claims
from tests.engine.coach.reader import CARD, CARDS, FIGURE, claim, read

TAUGHT = set(re.findall("[a-z]+", " ".join(page.text for page in PAGES.values()).lower()))
# The words of reasons that /rules does not use. Each must be everyday English, not the game's.
PLAIN = """
    about always average better chance choice could does else enough every fit fits follow gains
    good half help hurt kept later leading leaves likelier likely loses need needs not often
    probably puts reply rest risks safer saves tempting than trap unseen which will worse would sure
"""
# The claims that give no cause.
BARE = {"needs", "wins_more", "as_good"}


def check(at, reason):
    """Return the names of the claims that a reason makes, and of its faults."""
    made, faults = read(at, reason)
    if not at.is_throw:
        scores = score_play(at.series(at.best)).points or at.takes_the_go(at.best)
        if scores and lay_claims.pegs.__name__ not in made:
            faults.append("does not say that the card scores")
    if "wins_more" in made and set(made) <= BARE:
        faults.append("gives only percentages")
    if at.has_no_show and re.search("count first|starters|crib|hand", reason):
        faults.append("speaks of a show that cannot be reached")
    if at.is_throw and at.has_no_show and at.rival and throw_claims.no_show.__name__ not in made:
        faults.append("does not say that there is no show")
    if at.made and not at.rival and lay_claims.pegs.__name__ not in made:
        faults.append("does not speak of the player's choice")
    if at.rival and at.rival != (at.made or at.runner_up) and "as_good" not in made:
        faults.append("passes over the runner-up")
    words = set(re.findall("[a-z]{2,}", re.sub(CARD, "", reason).lower()))
    faults += [
        f"uses a word that /rules does not teach: {word}"
        for word in words - TAUGHT - set(PLAIN.split())
        if word.removesuffix("s") not in TAUGHT
    ]
    return made, faults


@claim(r"you need (\d+) and (they need|the leading opponent needs) (\d+)(, and you count first)?")
def needs(at, mine, who, theirs, first):
    assert (int(mine), int(theirs)) == (at.need, at.their_need)
    assert (who == "they need") == (at.rules.sides == 2)
    assert not first or at.seat == at.state.pone


@claim(rf"your chance to win is {FIGURE}%, against {FIGURE}%(?: after ({CARD}))?")
def wins_more(at, more, less, rival):
    if rival:
        at.against(rival)
    assert at.rival
    for figure, option in ((more, at.best), (less, at.rival)):
        # Only a certainty is rounded to 0 or 100.
        slack = 0.1 if figure in ("0.1", "99.9") else 0.05
        assert abs(float(figure) - 100 * option.chance) <= slack + 1e-6
    assert float(more) > float(less)


@claim(rf"(?:throwing|playing) ({CARDS}) is about as good")
def as_good(at, cards):
    assert not at.made
    assert at.option(cards) == at.runner_up != at.rival
    assert at.is_toss_up(at.runner_up)


@claim("every choice is about as good")
def all_level(at):
    assert not at.made
    assert all(at.is_toss_up(other) for other in at.alternatives)


@claim("at this score, every choice wins about as often")
def same_chances(at):
    assert not at.made
    assert all(at.best.chance - other.chance < 0.005 for other in at.alternatives)
