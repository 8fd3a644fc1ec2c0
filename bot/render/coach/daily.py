"""Writes the messages of `/daily`: the problem, its answer, and a result that can be shared.

A `day` is a UTC day, counted from 1970.
"""

from collections import Counter
from datetime import UTC, datetime

from bot.model.coach import Try
from bot.model.pace import DAY
from bot.render.coach import choices
from bot.render.controls import Control
from bot.render.games.hand import throw_buttons
from bot.render.message import Accent, Message, divided, lines, message
from bot.render.words import cards_text, counted, literal
from engine.cards import Card, Cards
from engine.coach.candidates import cards_of, group_alike
from engine.coach.decision import Decision
from engine.coach.situation import is_our_crib
from engine.question import Problem
from engine.views import SeatView

NOTHING_TO_SHARE = "I no longer have that day's try. `/daily` has today's hand."
_THROWS_SHOWN = 4


class DailyPick(Control, action="daily-pick"):
    """A card's button in the daily problem, which selects or deselects that card."""

    day: int
    card: Card
    # The cards that were selected when the button was drawn.
    shown_as_picked: Cards


class DailyThrow(Control, action="daily-throw"):
    """The button that throws the selected cards, as the player's one try that day."""

    day: int
    cards: Cards


class ShareDaily(Control, action="share-daily"):
    """The button that posts the player's result for a day in the channel."""

    day: int


def hand(day: int, problem: Problem, picked: Cards, *, late: bool) -> Message:
    """Return the day's problem, with a button for each card and the `picked` ones selected.

    `late` means that the player clicked on an earlier day's problem, which this one replaces.
    """
    return message(
        lines(
            f"### {_title(day)}",
            "That day is over, so this is today's hand." if late else None,
            _crib_and_scores(problem.view),
            "**Tap the two cards** whose throw wins most often. You get one try.",
        ),
        *throw_buttons(
            problem.cards,
            picked,
            pick=lambda card: DailyPick(day, card, picked),
            throw=DailyThrow(day, picked),
            own_crib=problem.own_crib,
        ),
        accent=Accent.BAIZE,
    )


def answer(
    made: Try, decision: Decision, reason: str, throws: Counter[Cards], today: int
) -> Message:
    """Return the private message that grades a player's try and gives Expert's throw.

    `throws` counts how often each throw was made in the player's server, if that is known.
    """
    view = decision.view
    is_today = made.day == today
    next_hand = f"comes <t:{(today + 1) * DAY}:R>" if is_today else "is out: `/daily` has it"
    return message(
        *divided(
            lines(f"### {_title(made.day)}", _crib_and_scores(view), cards_text(view.dealt)),
            lines(choices.verdict(decision), choices.expert_advice(decision, reason)),
            choices.shortlist(decision),
            _how_the_server_threw(decision, throws, is_today) if throws else None,
            lines(_streak(made), f"-# The next hand {next_hand}."),
        ),
        accent=_accent(made),
    )


def public_result(name: str, made: Try) -> Message:
    """Return the public message that says whether a player solved the problem. It names no card."""
    mark = "✅" if made.solved else "❌"
    verb = "found" if made.solved else "missed"
    text = lines(
        f"### {_title(made.day)}",
        f"{mark} **{literal(name)}** {verb} Expert's throw.",
        _streak(made),
        "-# `/daily` has a new hand every day.",
    )
    return message(text, accent=_accent(made))


def _accent(made: Try) -> Accent:
    return Accent.GOLD if made.solved else Accent.WOOD


def _title(day: int) -> str:
    date = datetime.fromtimestamp(day * DAY, UTC)
    return f"Daily hand · {date.day} {date:%B}"


def _crib_and_scores(view: SeatView) -> str:
    """Return two lines that say whose crib it is and what the scores are."""
    if is_our_crib(view):
        crib = "**Your crib**, so they count first"
    else:
        crib = "**Their crib**, so you count first"
    mine, theirs = view.table.scores
    return lines(crib, f"You **{mine}** · Them **{theirs}** · first to {view.table.rules.length}")


def _streak(made: Try) -> str:
    return f"🔥 Streak: **{counted(made.streak, 'day')}**, {made.solved_in_streak:,} solved"


def _how_the_server_threw(decision: Decision, throws: Counter[Cards], is_today: bool) -> str:
    """Return a list of the throws that were made most in a server, with a tick on Expert's."""
    total = throws.total()
    if total == 1 and not is_today:
        return "Nobody else in this server has tried that hand."
    if total == 1:
        return "You're the first in this server to throw. `/daily` will show how the others do."

    groups = [
        [cards_of(option.move) for option in group] for group in group_alike(decision.options)
    ]
    best_throws = groups[0]
    # Throws that differ only in suits count together, under the one that was made most.
    times_made: Counter[Cards] = Counter()
    for group in groups:
        if times := sum(throws[throw] for throw in group):
            most_made = max(group, key=lambda throw: throws[throw])
            times_made[most_made] = times

    rows = []
    not_listed = total
    for throw, times in times_made.most_common(_THROWS_SHOWN):
        tick = " ✅" if throw in best_throws else ""
        rows.append(f"{cards_text(throw)} · {times:,} ({times / total:.0%}){tick}")
        not_listed -= times
    if not_listed:
        rows.append(f"-# and {counted(not_listed, 'other')}")
    return lines("**How this server threw**", *rows)
