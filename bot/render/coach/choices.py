"""Writes about a throw or a card and what it cost, for hints, reviews, replays and `/daily`."""

from bot.render.message import lines
from bot.render.words import cards_text, sentence
from engine.coach.breakdown import points_gained
from engine.coach.candidates import cards_of
from engine.coach.costs import FREE
from engine.coach.decision import Decision
from engine.coach.phrases import percent, rounded_chance
from engine.coach.situation import near_the_finish
from engine.moves import Lay, Throw

_OPTIONS_SHOWN = 3


def advice(move: Throw | Lay, reason: str) -> str:
    """Return the line that recommends a move, such as "💡 Play 5♥: makes 15 for 2."."""
    verb = "Throw" if isinstance(move, Throw) else "Play"
    return f"💡 {verb} {_cards_text(move)}: {reason}."


def past_move(move: Throw | Lay) -> str:
    """Return a move in the past tense, such as "threw 5♥ J♣" or "played 5♥"."""
    verb = "threw" if isinstance(move, Throw) else "played"
    return f"{verb} {_cards_text(move)}"


def cost_text(decision: Decision) -> str:
    """Return what a choice gave up, such as "Cost: 1.2 points, 3.0% chance to win".

    The figures are the differences between those in the reason and the shortlist. One that is zero
    is left out, and so are the points near the finish, where many of them would never be counted.
    """
    best, made = decision.best, decision.made
    points = points_gained(best, made)
    chance = rounded_chance(best.chance) - rounded_chance(made.chance)
    figures = []
    if points > 0 and not near_the_finish(decision.view):
        figures.append(f"{points:.1f} points")
    if chance > 0:
        figures.append(f"{chance:.1%} chance to win")
    return f"Cost: {', '.join(figures)}"


def lesson(decision: Decision, reason: str) -> str:
    """Return the note that points out a mistake just made in a practice game with a coach.

    The note stays on the player's hand while the game moves on, even into the next deal. So it
    names the move that it is about, and for a card the deal and the count.
    """
    table = decision.view.table
    when = ""
    if isinstance(decision.made.move, Lay):
        laid = f" ({cards_text(table.series)})" if table.series else ""
        when = f" in deal {table.deal}, when the count was {table.running_count}{laid}"
    return lines(
        f"🎓 You {past_move(decision.made.move)}{when}.",
        f"**{_cards_text(decision.best.move)} was better.** {sentence(reason)}.",
        f"-# {cost_text(decision)}",
    )


def verdict(decision: Decision) -> str:
    """Return the player's move, graded as Expert's own, a toss-up, a small slip or a mistake."""
    what_you_did = f"**You {past_move(decision.made.move)}**"
    if decision.is_best:
        return f"✅ {what_you_did}, as Expert would."
    cost = decision.cost
    if cost == FREE:
        return f"✅ {what_you_did}: about as good as Expert's choice."
    if cost.is_mistake:
        return f"❌ {what_you_did}: a mistake.\n-# {cost_text(decision)}"
    return f"🟡 {what_you_did}: a small slip.\n-# {cost_text(decision)}"


def expert_advice(decision: Decision, reason: str) -> str:
    """Return the line that recommends Expert's move for a decision already made.

    If the player chose the same ranks at no cost, it names the player's own cards.
    """
    return advice(decision.recommended.move, reason)


def shortlist(decision: Decision) -> str:
    """Return a list of the best few options and the player's own, with each one's figures.

    They are its chance of winning, and its points compared with those of the best option. Near
    the finish the points are left out, as they are from a cost.
    """
    with_points = not near_the_finish(decision.view)
    rows = []
    for option in decision.shortlist(_OPTIONS_SHOWN):
        points = f" · {signed(points_gained(option, decision.recommended))}" if with_points else ""
        marker = " ◂ **you**" if option == decision.made else ""
        rows.append(f"{_cards_text(option.move)} · {percent(option.chance)}{points}{marker}")
    return lines("-# Chance to win · points gained" if with_points else "-# Chance to win", *rows)


def signed(points: float, decimals: int = 1) -> str:
    """Return points with their sign, such as "+1.2" or "−0.4", or "0.0" with none."""
    if round(points, decimals) == 0:
        return f"{0:.{decimals}f}"
    return f"{points:+.{decimals}f}".replace("-", "−")


def _cards_text(move: Throw | Lay) -> str:
    return cards_text(cards_of(move))
