"""Finds the facts that favour one card over another, which a player could check from the cards.

Each function whose name ends in `_facts` yields the true facts of one kind as sentences, the most
telling first.
"""

from collections.abc import Iterator

from engine.coach.comparison import Comparison
from engine.coach.phrases import a_rank, pegs_text, rank_name, the_next_player
from engine.coach.situation import points_needed
from engine.coach.trial_lay import Pegs, TrialLay, others_in_count, replying_opponent
from engine.scoring import MAX_COUNT, score_play
from engine.strategy import beliefs, tables
from engine.strategy.ranks import COUNTS, OF_SIZE, ranks_of

Lays = Comparison[TrialLay]

# The least difference in a number of cards that is worth giving as a reason. One card either way
# is seldom the real reason.
_NOTICEABLE_CARDS = 2
# The least difference in the opponent's chance of scoring that is worth giving as a reason.
_NOTICEABLE_CHANCE = 0.03
# Up to this count every card fits, so nobody can be made to say go.
_EVERY_CARD_FITS = MAX_COUNT - 10
# A card of at most this many pips is low enough to be worth saving for the end of a count.
_LOW_CARD_PIPS = 6


def winning_replies_text(lays: Lays) -> str | None:
    """Return a fact if `better` leaves the next player fewer cards that win the game."""
    opponent = replying_opponent(lays.view)
    if opponent is None:
        return None
    table = lays.view.table
    needed = table.rules.length - table.scores[table.rules.side_of(opponent)]
    if lays.has_less(lambda lay: len(lay.scoring_replies(needed))):
        return _threats_text(lays, "win", at_least=needed)
    return None


def safety_facts(lays: Lays) -> Iterator[str]:
    """Yield the ways in which `better` gives the next player less to score."""
    view, better, worse, _ = lays
    if bait := bait_text(better, worse):
        yield bait
    if worse.replies and not better.replies and better.running_count < MAX_COUNT:
        they = "they" if view.table.rules.seats == 2 else "the next player"
        yield f"{they} will have to say go: no card of theirs can fit on {better.running_count}"

    # Each fact below looks at one side of the risk, and would mislead if the whole were no less.
    if not lays.has_less(lambda lay: lay.total_reply_points):
        return
    margin = _NOTICEABLE_CARDS if better.scoring_replies() else 1
    if lays.has_less(lambda lay: len(lay.scoring_replies()), by=margin):
        yield _threats_text(lays, "score", at_least=1)
    if lays.has_less(lambda lay: lay.best_reply_points):
        yield (
            f"it is safer: the best reply pegs {better.best_reply_points},"
            f" against {worse.best_reply_points} after {worse.card}"
        )


def likely_safety_facts(lays: Lays) -> Iterator[str]:
    """Yield a fact if, in a game of two, `better` is safer against the hands that are likely."""
    view = lays.view
    opponent = replying_opponent(view)
    if view.table.rules.seats > 2 or opponent is None:
        return
    # [hand, rank]: how many cards of each rank are in each hand that they could hold.
    hands = COUNTS[OF_SIZE[view.table.cards_left[opponent]]]
    hand_chances = beliefs.read_play(tables.load(), view).weights

    def chance_of_scoring_reply(lay: TrialLay) -> float:
        can_score = hands[:, ranks_of(lay.scoring_replies())].any(axis=1)
        return float(hand_chances[can_score].sum())

    if lays.has_less(chance_of_scoring_reply, by=_NOTICEABLE_CHANCE):
        yield f"it is safer than {lays.worse.card} against the cards that they probably kept"


def answer_facts(lays: Lays) -> Iterator[str]:
    """Yield the ways in which `better` lets the seat score more often after the reply."""
    view, better, worse, _ = lays
    they_need = points_needed(view).theirs
    if lays.has_more(lambda lay: len(lay.traps(they_need))):
        traps = better.traps(they_need)
        # The example is of the rank that the opponent has the most ways to hold.
        ranks = [reply.rank for reply in traps]
        reply = max(traps, key=lambda card: ranks.count(card.rank))
        answer = traps[reply]
        answer_pegs = Pegs(better.answers[reply][answer].score)
        yield (
            f"it sets a trap: if {a_rank(reply.rank)} {pegs_text(better.replies[reply])},"
            f" your {answer} {pegs_text(answer_pegs)}"
        )
    if lays.has_more(lambda lay: len(lay.answerable_replies(they_need)), by=_NOTICEABLE_CARDS):
        yield (
            f"you can then score on {len(better.answerable_replies(they_need))} of the cards that"
            f" they could play, against {len(worse.answerable_replies(they_need))}"
            f" after {worse.card}"
        )


def go_facts(lays: Lays) -> Iterator[str]:
    """Yield what `better` gains when others cannot play on, or may not be able to."""
    view, better, worse, _ = lays
    is_alone = not others_in_count(view)
    if not is_alone and not _EVERY_CARD_FITS < better.running_count < MAX_COUNT:
        return
    solo = better.best_solo_play()
    if solo.cards and lays.has_more(lambda lay: lay.best_solo_play().points):
        opening = "nobody else can play, so" if is_alone else "if nobody else can play,"
        cards = " then ".join(map(str, solo.cards))
        last = Pegs(score_play((*better.series, *solo.cards)))
        yield f"{opening} you follow it with {cards}, which {pegs_text(last)}"
    if lays.has_less(lambda lay: len(lay.replies)):
        fit = "fit" if len(better.replies) > 1 else "fits"
        yield (
            f"it plays for the go: {_number_of_cards(len(better.replies))} {fit} on"
            f" {better.running_count}, against {len(worse.replies)} after {worse.card}"
        )


def kept_card_facts(lays: Lays) -> Iterator[str]:
    """Yield the ways in which the card `worse` is useful to keep for later."""
    _, better, worse, _ = lays
    ranks_kept = [card.rank for card in better.still_held]
    if ranks_kept.count(worse.card.rank) == 2 and better.card.rank not in ranks_kept:
        yield f"it keeps your two {rank_name(worse.card.rank)}s, which may make a pair later"
    if worse.card.pips < better.card.pips and worse.card.pips <= _LOW_CARD_PIPS:
        yield f"it saves your {worse.card}, which is likelier to fit near 31"


def bait_text(better: TrialLay, tempting: TrialLay) -> str | None:
    """Return a warning if `tempting` pegs more now, but allows a bigger reply that pegs it back."""
    most = tempting.best_reply_points
    if not better.pegs.points < tempting.pegs.points <= most or most <= better.best_reply_points:
        return None
    reply = tempting.scoring_replies(at_least=most)[0]
    punishment = f"{a_rank(reply.rank)} {pegs_text(tempting.replies[reply])}"
    return f"{temptation_text(tempting)}, but then {punishment}"


def temptation_text(tempting: TrialLay) -> str:
    """Return the opening of a warning against a card, which says what it would peg."""
    return f"playing {tempting.card} is tempting, as it {pegs_text(tempting.pegs)}"


def _threats_text(lays: Lays, verb: str, at_least: int) -> str:
    """Return a sentence that compares how many replies would peg `at_least` so many points."""
    view, better, worse, _ = lays
    fewer = len(better.scoring_replies(at_least))
    more = len(worse.scoring_replies(at_least))
    needs_the_go = any(
        pegs.score.points < at_least <= pegs.points
        for pegs in (*better.replies.values(), *worse.replies.values())
    )
    would = "would"
    if view.table.rules.seats > 2:
        # With more hands hidden, other cards may get the go as well.
        would = "are sure to" if fewer > 1 else "is sure to"
    return (
        f"it is safer: {_number_of_cards(fewer)} {would} {verb} for {the_next_player(view)},"
        f" against {more} after {worse.card}{', counting the go' if needs_the_go else ''}"
    )


def _number_of_cards(number: int) -> str:
    """Return "no card", "1 unseen card", "2 unseen cards" and so on."""
    if number == 0:
        return "no card"
    return "1 unseen card" if number == 1 else f"{number} unseen cards"
