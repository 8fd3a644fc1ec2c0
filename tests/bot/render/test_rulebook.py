import re
from collections import Counter

import pytest

from bot.model.pace import ABANDONED_AFTER, DAY, MINUTE, Pace
from bot.render.coach.rulebook import EXAMPLES, PAGES, PlayExample, ShowExample
from engine.cards import from_codes
from engine.rules import Margin, Rules
from engine.scoring import MAX_COUNT, ScoreKind, count_of, score_play, score_show

NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twelve": 12, "sixteen": 16}
NUMBERS |= {"a": 1, "his": 1, "twenty-eight": 28, "twenty-nine": 29}
SHOWS = [example for example in EXAMPLES.values() if isinstance(example, ShowExample)]
PLAYS = [example for example in EXAMPLES.values() if isinstance(example, PlayExample)]
SUIT_SIGN = re.compile("[♣♦♥♠]")


def combinations_called(call):
    """Each kind that a call names, once for each time it scores, and the totals along the way."""
    kinds, totals = [], {}
    for clause in call.lower().rstrip(".").split(", "):
        words = clause.removeprefix("and ").split()
        (kind,) = (kind for kind in ScoreKind if kind.value in clause)
        total = NUMBERS[words[-1]]
        kinds += [kind] * (total // 2 if words[0] == "fifteens" else NUMBERS.get(words[0], 1))
        totals[len(kinds)] = total
    return kinds, totals


def called_in_play(combination):
    size = {2: "two", 3: "three", 4: "four"}[len(combination.cards)]
    if combination.kind is ScoreKind.PAIR:
        return "a pair" if size == "two" else f"{size} of a kind"
    return f"a run of {size}" if combination.kind is ScoreKind.RUN else combination.kind.value


@pytest.mark.parametrize("example", SHOWS, ids=lambda example: example.hand)
def test_a_hand_is_counted_aloud_as_the_scorer_counts_it(example):
    score = score_show(from_codes(example.hand), *from_codes(example.starter), example.crib)
    kinds, totals = combinations_called(example.call)
    assert example.points == score.points
    assert kinds == [combination.kind for combination in score.combinations]
    for counted, total in totals.items():
        assert total == sum(combination.points for combination in score.combinations[:counted])


@pytest.mark.parametrize("example", PLAYS, ids=lambda example: example.cards)
def test_a_play_pegs_what_the_scorer_gives_it(example):
    cards = from_codes(example.cards)
    score = score_play(cards)
    assert len(set(cards)) == len(cards)
    assert count_of(cards) <= MAX_COUNT
    assert example.points == score.points
    assert example.call == " and ".join(map(called_in_play, score.combinations))


@pytest.mark.parametrize("topic", PAGES)
def test_no_card_appears_outside_a_checked_example(topic):
    title, text = PAGES[topic]
    for example in (*SHOWS, *PLAYS):
        text = text.replace(str(example), "")
    assert not SUIT_SIGN.search(title + text)


def test_every_example_is_on_one_page():
    used = Counter(
        name
        for name, example in EXAMPLES.items()
        for page in PAGES.values()
        if str(example) in page.text
    )
    assert used == Counter(EXAMPLES.keys())


@pytest.mark.parametrize("topic", PAGES)
def test_a_page_is_short_and_keeps_its_cards_out_of_code(topic):
    text = PAGES[topic].text
    assert len(text) < (750 if topic == "here" else 1100)
    assert text.count("`") % 2 == text.count("**") % 2 == 0
    assert not any(SUIT_SIGN.search(code) for code in text.split("`")[1::2])


def test_the_pages_are_in_reading_order():
    assert (
        " ".join(PAGES)
        == "here deal play show winning nobs strategy house slow family events commands"
    )


@pytest.mark.parametrize(
    ("topic", "length", "margins"),
    [("winning", 121, [Margin.SKUNK, Margin.DOUBLE_SKUNK]), ("house", 61, [Margin.SKUNK])],
)
def test_the_skunk_lines_are_the_engines(topic, length, margins):
    lines = map(int, re.findall(r"on (\d+) or less", PAGES[topic].text))
    for line, margin in zip(lines, margins, strict=True):
        assert Rules(length).margin(length, line) is margin
        assert Rules(length).margin(length, line + 1) < margin


def test_the_times_are_the_clocks():
    text, relaxed, live = PAGES["house"].text, Pace.RELAXED.timing, Pace.LIVE.timing
    assert relaxed.lapse == DAY
    assert f"open for a day, and you have {relaxed.move.limit // DAY} days for a move" in text
    for name, times in (("Live", live), ("Brisk", Pace.BRISK.timing)):
        accept, move = times.lapse // MINUTE, times.move.limit // MINUTE
        assert f"{name}:** {accept} minutes to accept, and {move} for a" in text
    assert f"left for {ABANDONED_AFTER // DAY} days" in text
