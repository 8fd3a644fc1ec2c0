"""Every claim that the reason for a card can make, and its check against the cards."""

import re

from engine.cards import parse_cards
from engine.scoring import ScoreKind, count_of, score_play, score_show
from engine.strategy import beliefs, expert, family, tables
from engine.strategy.ranks import HANDS, OF_SIZE
from tests.engine.coach.reader import CARD, claim

IT = "(?:it|this card)"
SCORE = r"(?:15|31|a pair|(?:three|four) of a kind|a run of \d)"
MAKES = rf"makes {SCORE}(?: and {SCORE})* for \d+"
GO = "pegs 1 for the (?:go|last card)"
PEGS = rf"({MAKES}|{GO}|{MAKES} and {GO})"
AFTER = rf"after ({CARD})"
NUMBER = r"(no|\d+ unseen) cards?"
THEY = "(?:they|your opponents)"
ALIKE = {2: "a pair", 6: "three of a kind", 12: "four of a kind"}


def says(words, series, with_go):
    """Check the words for what the last card of a series pegs."""
    score, counts = score_play(series), {ScoreKind.FIFTEEN: "15", ScoreKind.THIRTY_ONE: "31"}
    names = [
        ALIKE[points] if kind is ScoreKind.PAIR else counts.get(kind, f"a run of {points}")
        for kind, _, points in score.combinations
    ]
    made = re.match(MAKES, words)
    assert count_of(series) <= 31
    assert (made and made[0]) == (
        f"makes {' and '.join(names)} for {score.points}" if names else None
    )
    assert bool(re.search(GO, words)) == with_go, "the go"


def says_of_reply(at, words, option, reply):
    series = (*at.series(option), reply)
    says(words, series, with_go=at.replies(option)[reply] > score_play(series).points)


def number(words):
    return 0 if words == "no" else int(words.split()[0])


def points_now(at, option):
    return score_play(at.series(option)).points + at.takes_the_go(option)


def risk(at, option):
    return sum(at.replies(option).values())


def outlook(at, option):
    """Expert's own figures for the rest of the play, which no count of the cards can confirm."""
    if at.rules.seats > 2:
        return family.outlooks(at.view)[option.move.card]
    return expert.outlooks(tables.load(), at.view)[option.move.card]


@claim(rf"{IT} {PEGS}(, which wins the game)?")
def pegs(at, words, wins):
    says(words, at.series(at.best), at.takes_the_go(at.best))
    if "pegs 1" in words:
        assert ("last card" in words) == (sum(map(len, at.state.held)) == 1)
    assert bool(wins) == (points_now(at, at.best) >= at.need)


@claim("it is the only (card|rank) that you can play")
def forced(at, what):
    assert len({each.rank if what == "rank" else each for each in at.view.playable}) == 1


@claim(r"you count first, and your hand (?:is enough|leaves you (\d) to peg)")
def hand_counts(at, short):
    assert at.seat == at.state.pone
    in_hand = score_show(at.state.kept(at.seat), at.state.starter).points
    assert max(at.need - in_hand, 0) == int(short or 0)


@claim(
    rf"{IT} is safer: {NUMBER} (would|is sure to|are sure to) (score|win) for (?:them|the next"
    rf" player), against (\d+) {AFTER}(, counting the go)?"
)
def fewer_threats(at, few, would, what, more, rival, with_go):
    at.against(rival)
    their_need = at.rules.length - at.state.scores[at.rules.side_of(at.others[0])]
    enough = their_need if what == "win" else 1

    def threats(option):
        return [card for card, points in at.replies(option).items() if points >= enough]

    assert at.beats(lambda option: -len(threats(option))) == (-number(few), -int(more)), "count"
    assert bool(with_go) == any(
        score_play((*at.series(option), card)).points < enough
        for option in (at.best, at.rival)
        for card in threats(option)
    ), "the go"
    assert (would == "would") == (at.rules.seats == 2)
    assert what == "win" or risk(at, at.best) < risk(at, at.rival)


@claim(rf"{IT} is safer: the best reply pegs (\d+), against (\d+) {AFTER}")
def smaller_threat(at, less, more, rival):
    at.against(rival)
    most = at.beats(lambda option: -max(at.replies(option).values(), default=0))
    assert most == (-int(less), -int(more))
    assert risk(at, at.best) < risk(at, at.rival)


@claim(rf"{IT} is safer than ({CARD}) against the cards that they probably kept")
def probably_safer(at, rival):
    at.against(rival)
    hands = HANDS[OF_SIZE[len(at.state.held[at.others[0]])]]
    weights = beliefs.read_play(tables.load(), at.view).weights

    def chance_of_no_score(option):
        ranks = {card.rank - 1 for card, points in at.replies(option).items() if points}
        return sum(w for hand, w in zip(hands, weights, strict=True) if ranks.isdisjoint(hand))

    at.beats(chance_of_no_score)


@claim(
    rf"playing ({CARD}) is tempting, as it {PEGS},"
    rf" but (?:it does worse in the end|then an? (\w+) {PEGS})"
)
def tempting(at, card, words, rank, their_words):
    option = at.option(card)
    says(words, at.series(option), at.takes_the_go(option))
    assert points_now(at, option) > points_now(at, at.best)
    assert at.made in (None, option)
    if rank:
        reply = at.reply(option, rank)
        says_of_reply(at, their_words, option, reply)
        assert at.replies(option)[reply] > max(at.replies(at.best).values(), default=0)
    else:
        assert not at.is_toss_up(option)
    if at.made:
        at.against(card)


@claim(r"(?:they|the next player) will have to say go: no card of theirs can fit on (\d+)")
def forces_a_go(at, count):
    assert count_of(at.series(at.best)) == int(count) < 31
    assert not at.replies(at.best)
    at.against_unnamed()
    at.beats(lambda option: -len(at.replies(option)))


@claim(rf"{IT} plays for the go: {NUMBER} fits? on (\d+), against (\d+) {AFTER}")
def for_the_go(at, few, count, more, rival):
    at.against(rival)
    assert count_of(at.series(at.best)) == int(count) < 31
    assert at.beats(lambda option: -len(at.replies(option))) == (-number(few), -int(more))


def answers(at, option, reply):
    """Each card that could follow a reply in a game that goes on, with what it is sure to peg."""
    if at.replies(option)[reply] >= at.their_need:
        return {}
    laid = ((at.seat, option.move.card), (at.others[0], reply))
    return {
        card: at.pegs(*laid, (at.seat, card))
        for card in at.view.held
        if card != option.move.card and count_of((*at.series(option), reply, card)) <= 31
    }


@claim(rf"{IT} sets a trap: if an? (\w+) ({MAKES}), your ({CARD}) ({MAKES})")
def trap(at, rank, their_words, answer, words):
    def is_trapped(option, reply, card):
        points = score_play((*at.series(option), reply, card)).points
        return points >= at.replies(option)[reply] > 0

    def traps(option):
        return sum(
            any(is_trapped(option, reply, card) for card in answers(at, option, reply))
            for reply in at.replies(option)
        )

    reply, (answer,) = at.reply(at.best, rank), parse_cards(answer)
    assert answer in answers(at, at.best, reply)
    assert is_trapped(at.best, reply, answer)
    says_of_reply(at, their_words, at.best, reply)
    says(words, (*at.series(at.best), reply, answer), with_go=False)
    at.against_unnamed()
    at.beats(traps)


@claim(rf"you can then score on (\d+) of the cards that they could play, against (\d+) {AFTER}")
def keeps_answers(at, more, fewer, rival):
    def answered(option):
        return sum(any(answers(at, option, reply).values()) for reply in at.replies(option))

    at.against(rival)
    assert at.beats(answered) == (int(more), int(fewer))


@claim(
    rf"(if )?nobody else can play,(?: so)? you follow it with ({CARD}(?: then {CARD})*),"
    rf" which ({MAKES})"
)
def plays_on(at, maybe, cards, words):
    def most_points(series, held):
        fitting = [card for card in held if count_of((*series, card)) <= 31]
        later = [most_points((*series, card), held - {card}) for card in fitting]
        return score_play(series).points + max(later, default=0)

    cards, held = parse_cards(cards.replace("then", "")), set(at.view.held)
    assert bool(at.others) == bool(maybe)
    assert set(cards) <= held - {at.best.move.card}
    says(words, (*at.series(at.best), *cards), with_go=False)
    at.against_unnamed()
    at.beats(lambda option: most_points(at.series(option), held - {option.move.card}))


@claim(rf"{IT} saves your ({CARD}), which is likelier to fit near 31")
def saves(at, rival):
    assert at.against(rival).move.card.pips < at.best.move.card.pips


@claim(rf"{IT} keeps your two (\w+)s, which may make a pair later")
def keeps_a_pair(at, name):
    rank = at.against_unnamed().move.card.rank
    assert name in (rank.label, rank.name.lower())
    assert [card.rank for card in at.view.held].count(rank) == 2
    assert at.best.move.card.rank != rank


@claim(rf"on average, (you peg more|{THEY} peg less) in the rest of the play than {AFTER}")
def only_the_search_shows(at, who, rival):
    at.against(rival)
    more_for_me = outlook(at, at.best).my_points - outlook(at, at.rival).my_points
    less_for_them = at.best.points - at.rival.points - more_for_me
    assert max(more_for_me, less_for_them) > 0
    assert who.startswith("you peg") == (more_for_me >= less_for_them)


@claim(rf"(you are likelier|{THEY} are less likely) to win by pegging than {AFTER}")
def pegging_out(at, who, rival):
    at.against(rival)
    better, worse = outlook(at, at.best), outlook(at, at.rival)
    if who.startswith("you are"):
        assert better.i_peg_out > worse.i_peg_out
    else:
        assert better.they_peg_out < worse.they_peg_out


@claim(rf"{IT} gains no points on ({CARD}), but its risks suit these scores better")
def suits_the_score(at, rival):
    assert at.best.points - at.against(rival).points < 0.1
