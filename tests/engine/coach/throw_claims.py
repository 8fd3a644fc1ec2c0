"""Every claim that the reason for a throw can make, and its check against the cards."""

import re
from statistics import fmean

from engine.cards import parse_cards
from engine.scoring import score_ranks
from tests.engine.coach.chances import chances_gained
from tests.engine.coach.facts import cards_in, ranks_in
from tests.engine.coach.reader import CARDS, FIGURE, claim

ADVANTAGE = (
    "it (keeps a better hand|keeps better cards for pegging"
    "|gives your crib more|gives their crib less)"
)
PLACE = "in (?:the )?(hand|crib|pegging)"
PARTS = r"\d+\.\d in [a-z ]+?(?:(?:,| and) \d+\.\d in [a-z ]+?)*"
TRADE = rf"(?:gains ({PARTS}))?(?:(?:, and )?loses ({PARTS}))?"
IF_THROWN = rf"if you throw ({CARDS})"
# How far the chances of `chances.py` may be from Expert's, which knows more of the other hand.
CHANCE_SLACK = 0.004


def slack(at, part):
    """How far a figure with one decimal may be from the one worked out here."""
    is_sampled = at.rules.seats > 2 and part != "hand"
    return 0.5 if is_sampled else 0.051


def part_named(at, advantage):
    if "crib" in advantage:
        assert ("your" in advantage) == at.own_crib
    return re.search("hand|crib|pegging", advantage)[0]


def decides(part, gains, margin):
    """Whether a part gains most, or is the pegging when the hand and the crib gain nothing."""
    in_the_show = gains["hand"] + gains["crib"]
    if part == "pegging" and in_the_show <= margin:
        return gains["pegging"] > -margin
    return in_the_show > -margin and gains[part] >= max(gains.values()) - margin


def decides_the_game(at, part):
    """Check that this part is where the best throw gains its chances on the rival."""
    assert at.near_the_end or at.best.points - at.rival.points < 0.15
    assert part != "pegging" or ranks_in(at.best) != ranks_in(at.rival)
    if at.rules.seats > 2:
        return
    gains = chances_gained(at, at.rival)
    margin = CHANCE_SLACK + 0.1 * max(map(abs, gains.values()))
    assert decides(part, gains, margin), "another part decides"
    assert at.made or chances_gained(at, at.runner_up)[part] > -margin, "runner-up"


def figures_of(at, rival, gained, lost):
    """Check the figure for each part, and return them. A part that is left out is zero."""
    figures = {part: float(n) for n, part in re.findall(f"{FIGURE} {PLACE}", gained or "")}
    figures |= {part: -float(n) for n, part in re.findall(f"{FIGURE} {PLACE}", lost or "")}
    assert all(figures.values())
    for part, gain in at.gains(rival).items():
        assert abs(figures.setdefault(part, 0) - gain) <= slack(at, part), f"the {part}"
    assert not figures["pegging"] or ranks_in(at.best) != ranks_in(rival), "suits do not peg"
    return figures


@claim(rf"{ADVANTAGE} than throwing ({CARDS})")
def leads_with(at, advantage, rival):
    assert not at.near_the_end
    at.against(rival)
    at.part = part_named(at, advantage)
    assert at.made or at.gains(at.runner_up)[at.part] > -slack(at, at.part), "runner-up"


@claim(rf"on average it {TRADE}: {FIGURE} points in all")
def adds_up(at, gained, lost, total):
    assert at.rival
    figures = figures_of(at, at.rival, gained, lost)
    assert round(sum(figures.values()), 1) == float(total) > 0, "sum"
    assert abs(at.best.points - at.rival.points - float(total)) <= 0.151, "total"
    assert next(iter(figures)) == at.part
    assert decides(at.part, figures, margin=1e-9), "another part decides"


@claim(rf"on average it gains {FIGURE} points, all (in [a-z ]+)")
def all_in_one_part(at, total, place):
    adds_up(at, f"{total} {place}", None, total)


@claim(rf"against that, this throw {TRADE}")
def trades(at, gained, lost):
    assert not at.near_the_end
    figures_of(at, at.runner_up, gained, lost)


@claim("their crib counts half, as you have two opponents")
def counts_half(at):
    assert at.rules.seats == 3 and not at.own_crib


@claim("the dealer always pegs, so the game will end in the play")
def no_show(at):
    assert at.has_no_show


@claim(rf"you need (\d+) and count first, so keep the sure (\d+) in ({CARDS})")
def sure_hand(at, need, points, keep):
    assert (int(need), at.seat) == (at.need, at.state.pone)
    assert parse_cards(keep) == at.keep(at.best)
    assert min(at.shows(at.best)) == int(points) >= at.need
    assert min(at.shows(at.made or at.runner_up)) < at.need, "runner-up"


@claim(rf"throwing ({CARDS}) makes (\d+) with (\d+) of the (\d+) starters")
def unsure_hand(at, rival, need, fewer, starters):
    at.against(rival)
    counts = at.beats(lambda option: sum(show >= at.need for show in at.shows(option)))
    assert (int(need), counts) == (at.need, (int(starters), int(fewer)))
    decides_the_game(at, "hand")


@claim(
    r"(?:if you peg (\d), )?your hand makes (\d+) or more with (all|\d+ of the) (\d+) starters,"
    rf" against (\d+) {IF_THROWN}"
)
def reaches(at, pegs, total, more, starters, fewer, rival):
    at.against(rival)
    counts = at.beats(lambda option: sum(show >= int(total) for show in at.shows(option)))
    assert int(starters) == len(at.unseen)
    assert counts == (int(starters if more == "all" else more.split()[0]), int(fewer))
    assert int(total) + int(pegs) == at.need if pegs else int(total) <= at.need
    decides_the_game(at, "hand")


@claim(rf"{ADVANTAGE}: {FIGURE} points on average, against {FIGURE} {IF_THROWN}")
def averages(at, advantage, better, worse, rival):
    at.against(rival)
    part = part_named(at, advantage)
    for figure, option in ((better, at.best), (worse, at.rival)):
        average = fmean(at.shows(option)) if part == "hand" else at.crib(option)
        assert abs(float(figure) - average) <= slack(at, part), f"the {part}"
    assert better != worse
    assert (float(better) < float(worse)) == advantage.endswith("less")
    assert at.made or at.gains(at.runner_up)[part] > -slack(at, part), "runner-up"
    decides_the_game(at, part)


@claim(rf"it puts a sure (\d+) in your crib, which throwing ({CARDS}) does not")
def sure_crib(at, points, rival):
    at.against(rival)
    assert at.own_crib
    assert at.beats(lambda option: score_ranks(cards_in(option)).points) == (int(points), 0)
    decides_the_game(at, "crib")


@claim(
    "at this score, (your crib is more likely to help|their crib is less likely to hurt) you"
    rf" than {IF_THROWN}"
)
def crib_suits_the_score(at, whose, rival):
    at.against(rival)
    assert whose.startswith("your") == at.own_crib
    decides_the_game(at, "crib")


@claim(rf"the cards that you keep are likelier to peg your (\d+) than {IF_THROWN}")
def pegs_out(at, need, rival):
    at.against(rival)
    assert int(need) == at.need
    at.beats(lambda option: at.pegging(option)[0, at.need :].sum())
    decides_the_game(at, "pegging")


@claim(rf"they are less likely to peg their (\d+) than {IF_THROWN}")
def stops_them_pegging_out(at, need, rival):
    at.against(rival)
    assert int(need) == at.their_need
    at.beats(lambda option: -at.pegging(option)[1, at.their_need :].sum())
    decides_the_game(at, "pegging")


@claim(rf"at this score, {ADVANTAGE} than throwing ({CARDS})")
def part_suits_the_score(at, advantage, rival):
    at.against(rival)
    assert "crib" not in advantage
    decides_the_game(at, part_named(at, advantage))
