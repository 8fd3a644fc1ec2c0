"""Writes the answers to `/count`, `/discard` and `/rules`, and adds the Share button to answers."""

import re
from collections.abc import Sequence

from bot.render import controls
from bot.render.coach.choices import signed
from bot.render.coach.rulebook import PAGES
from bot.render.controls import Control
from bot.render.games.commentary import breakdown, patter
from bot.render.message import Accent, Button, Menu, MenuOption, Message, lines, message, row
from bot.render.pictures import Picture
from bot.render.words import cards_text, hand_line, literal, sentence
from engine.cards import Card, Cards, Rank, Suit
from engine.coach.candidates import cards_of, group_alike
from engine.coach.phrases import percent
from engine.question import Problem, Question
from engine.strategy.discards import ThrowChoice
from engine.strategy.expert import Candidate

BOTH_SCORES = "Give both `my_score` and `their_score`, or neither."
_RANKS_ONLY = "-# No suits were given, so flush and nobs are left out."
_NO_FLUSH = "-# No suits were given, so no hand is counted as a flush."
_CRIB_FLUSH = "Four of a suit score nothing in a crib: its flush needs the starter to match too."
_HAND_SIZE = 4
# For a hand without a starter, this many of its highest totals are listed.
_TOTALS_SHOWN = 4


class ShareDiscardAtScore(Control, action="share-throw"):
    """The Share button on an answer to `/discard` with scores. It holds the whole question."""

    cards: str
    own_crib: bool
    my_score: int
    their_score: int


def count(question: Question, crib: bool, picture: Picture | None) -> Message:
    """Return the answer to `/count`: the points in five cards, or the best starters for four."""
    label = "**Crib**" if crib else "**Hand**"
    if len(question.cards) == _HAND_SIZE + 1:
        text = _count_with_starter(question, crib, label)
    else:
        text = _count_without_starter(question, crib, label)
    if crib and question.misses_crib_flush:
        text = lines(text, _CRIB_FLUSH)
    return message(_hide_made_up_suits(text, question, _RANKS_ONLY), picture, accent=Accent.WOOD)


def discard(question: Question, own_crib: bool, choices: Sequence[ThrowChoice]) -> Message:
    """Return the answer to `/discard` without scores: the throws, ranked by average points.

    `choices` must be in that order already, best first.
    """
    whose = "your" if own_crib else "their"
    crib_sign = "+" if own_crib else "−"
    crib_in_net = "plus your" if own_crib else "less their"
    rows = []
    for place, group in enumerate(_group_equal_throws(choices), start=1):
        choice = group[0]
        rows.append(
            f"**{place}.** Throw {cards_text(choice.throw)} · net **{choice.net:.2f}**\n"
            f"-# hand {choice.hand:.2f} ({choice.low} to {choice.high}) "
            f"{crib_sign} crib {choice.crib:.2f}{_ways_note(len(group))}"
        )
    text = lines(
        f"{cards_text(sorted(question.cards))} · {whose} crib",
        *rows,
        f"\n-# Net is the average hand with the starter, {crib_in_net} average crib."
        " Add `my_score` and `their_score` to allow for pegging and the board.",
        _best_throw(question, choices[0].throw),
    )
    return message(_hide_made_up_suits(text, question, _RANKS_ONLY), accent=Accent.WOOD)


def discard_at_score(
    question: Question,
    problem: Problem,
    options: Sequence[Candidate],
    reason: str,
) -> Message:
    """Return the answer to `/discard` with scores: the throws, ranked by chance of winning.

    `options` are Expert's, best first, and `reason` explains the first. The parts have two
    decimals, so that the reason's figures can be found from them by subtraction.
    """
    rows = []
    for place, group in enumerate(group_alike(options), start=1):
        option = group[0]
        assert option.parts
        hand, crib, pegging = option.parts
        throw = cards_text(cards_of(option.move))
        rows.append(
            f"**{place}.** Throw {throw} · wins **{percent(option.chance)}**\n"
            f"-# hand {hand:.2f}, crib {abs(crib):.2f}, pegging {signed(pegging, decimals=2)}"
        )
        if len(group) > 1:
            # A phone has no room for this beside the three figures.
            rows.append(f"-# {len(group)} ways, in different suits")
    whose = "your" if problem.own_crib else "their"
    mine, theirs = problem.scores
    text = lines(
        f"{cards_text(sorted(question.cards))} · {whose} crib",
        *rows,
        f"\n-# Wins is your chance of the game, with you on {mine} and them on {theirs}."
        f" The rest are average points: your hand with the starter, {whose} crib,"
        " and your pegging less theirs.",
        _best_throw(question, cards_of(options[0].move)),
        f"{sentence(reason)}.",
    )
    return message(_hide_made_up_suits(text, question, _NO_FLUSH), accent=Accent.WOOD)


def shareable(answer: Message, share: Control) -> Message:
    """Return a private answer with a Share button added."""
    return message(*answer.parts, row(Button("Share", share)), accent=answer.accent)


def shared(answer: Message, share: Control) -> Message:
    """Return a private answer with a disabled button added, which says that it has been shared."""
    return message(*answer.parts, row(Button("Shared", share, enabled=False)), accent=answer.accent)


def public_copy(answer: Message, name: str) -> Message:
    """Return the public copy of an answer, which ends by saying who shared it."""
    return message(*answer.parts, f"-# Shared by {literal(name)}", accent=answer.accent)


def rules(topic: str) -> Message:
    """Return a page of `/rules`, with a menu of the other pages. `topic` is a key of `PAGES`."""
    page = PAGES[topic]
    options = tuple(MenuOption(other.title, key) for key, other in PAGES.items() if key != topic)
    return message(
        lines(f"### {page.title}", page.text),
        Menu("Read on", controls.TurnToRules(), options),
        accent=Accent.WOOD,
    )


def _count_with_starter(question: Question, crib: bool, label: str) -> str:
    """Return the points in four cards and a starter, as a player says them and as a list."""
    hand, starter = question.cards[:_HAND_SIZE], question.cards[_HAND_SIZE]
    score = question.score(starter, crib)
    return lines(
        f"{label}: {hand_line(hand, starter, score.points)}",
        f"*{patter(score)}*",
        *breakdown(score),
    )


def _count_without_starter(question: Question, crib: bool, label: str) -> str:
    """Return what four cards score on average, and which starters give their highest totals."""
    points_by_starter = question.starters(crib)
    average = sum(points_by_starter.values()) / len(points_by_starter)
    totals = sorted(set(points_by_starter.values()), reverse=True)
    best_totals = [
        f"**{total}** with {_starters_giving(total, points_by_starter)}"
        for total in totals[:_TOTALS_SHOWN]
    ]
    return lines(
        f"{label}: {cards_text(question.cards[:_HAND_SIZE])}",
        f"Averages **{average:.2f}** over the {len(points_by_starter)} starters, "
        f"from {min(totals)} to {max(totals)}. The best:",
        *best_totals,
    )


def _starters_giving(total: int, points_by_starter: dict[Card, int]) -> str:
    """Return the starters that give a hand this total, such as "any 5, J♣ J♦".

    A rank is named without suits if every card of it that could be the starter gives the total.
    """
    names = []
    for rank in Rank:
        of_rank = [Card(rank, suit) for suit in Suit]
        possible = [card for card in of_rank if card in points_by_starter]
        giving_total = [card for card in possible if points_by_starter[card] == total]
        if giving_total:
            names.append(
                f"any {rank.label}" if giving_total == possible else cards_text(giving_total)
            )
    return ", ".join(names)


def _group_equal_throws(choices: Sequence[ThrowChoice]) -> list[list[ThrowChoice]]:
    """Group the throws that have the same ranks and would show the same net, keeping the order."""
    groups: dict[tuple[tuple[Rank, ...], float], list[ThrowChoice]] = {}
    for choice in choices:
        ranks = tuple(card.rank for card in choice.throw)
        net_as_shown = round(choice.net, 2)
        groups.setdefault((ranks, net_as_shown), []).append(choice)
    return list(groups.values())


def _ways_note(throws_in_row: int) -> str:
    """Return the ending for a row that stands for several throws, or "" if it stands for one."""
    return f" · {throws_in_row} ways" if throws_in_row > 1 else ""


def _best_throw(question: Question, throw: Cards) -> str:
    """Return the lines that name the best throw and the cards that it keeps.

    They go below the list, since on a phone the top of the list is off the screen.
    """
    keep = sorted(card for card in question.cards if card not in throw)
    return f"**Best**: throw {cards_text(throw)},\nkeep {cards_text(keep)}"


def _hide_made_up_suits(text: str, question: Question, note: str) -> str:
    """Remove the suits from an answer and add `note`, if the player typed ranks without suits."""
    if question.suited:
        return text
    return lines(re.sub("[♣♦♥♠]", "", text), note)
