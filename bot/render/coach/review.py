"""Writes a player's review of a finished game, and the lines in `/stats` about their progress."""

from collections.abc import Sequence
from statistics import fmean

from bot.model.coach import Trend
from bot.model.game import GameInfo
from bot.render.coach.choices import advice, cost_text, past_move, signed
from bot.render.coach.replay import OpenReplay
from bot.render.message import Accent, Button, ButtonStyle, Message, divided, lines, message, row
from bot.render.names import Names
from bot.render.pictures import Picture
from bot.render.words import cards_text, counted, listed
from engine.coach.decision import Decision
from engine.coach.luck import Luck
from engine.coach.review import Review

_MISTAKES_SHOWN = 3
# A player's progress compares this many of their latest games with the games before.
_RECENT_GAMES = 5


def explained_mistakes(game_review: Review) -> list[int]:
    """Return the indexes in `Review.moments` of the costliest mistakes, which a review explains.

    The replay has all the other decisions.
    """
    return game_review.mistake_indexes[:_MISTAKES_SHOWN]


def review(
    info: GameInfo, seat: int, game_review: Review, reasons: Sequence[str], chart: Picture | None
) -> Message:
    """Return a seat's review: its costliest mistakes, its totals, and a button for the replay.

    `reasons` must have one reason for each mistake that `explained_mistakes` returns, in order.
    """
    names = Names(info, seat)
    title = f"### Your game against {listed([names[rival] for rival in names.rivals(seat)])}"
    if not game_review.moments:
        return message(lines(title, "It ended before you had a decision to make."))

    decisions = counted(len(game_review.moments), "decision")
    mistakes = counted(len(game_review.mistake_indexes), "mistake")
    explained = [
        _mistake_text(game_review.moments[index].decision, reason, names)
        for index, reason in zip(explained_mistakes(game_review), reasons, strict=True)
    ]
    return message(
        *divided(
            lines(title, f"-# {decisions}, judged on what you could see"),
            *explained,
            None if explained else "No clear mistakes. Well played!",
            _totals_text(game_review, seat, names),
        ),
        chart,
        f"-# Step through {decisions}, with {mistakes} and every hand face up.",
        row(Button("Replay", OpenReplay(info.id), ButtonStyle.MAIN)),
        accent=Accent.WOOD,
    )


def progress(trend: Trend) -> str | None:
    """Return the lines in `/stats` that say how many points a player gives up in a game.

    Return None if no game has been reviewed and none is waiting to be.
    """
    if not trend.points and not trend.waiting:
        return None
    notes = []
    if trend.points:
        notes.append("Against Expert's choices, so lower is better.")
    if trend.scaled:
        notes.append("A game to 61 is doubled.")
    if trend.waiting:
        notes.append(f"Still working out {counted(trend.waiting, 'game')}.")
    return lines("**Points given up a game**", _average_text(trend.points), f"-# {' '.join(notes)}")


def _average_text(points: Sequence[float]) -> str | None:
    """Return the average of some games' points, with the latest apart if there are enough games."""
    if not points:
        return None
    if len(points) < 2 * _RECENT_GAMES:
        return f"**{fmean(points):.1f}** over {counted(len(points), 'game')}"
    recent = fmean(points[-_RECENT_GAMES:])
    earlier = fmean(points[:-_RECENT_GAMES])
    return f"**{recent:.1f}** in the last {_RECENT_GAMES} games, {earlier:.1f} before"


def _mistake_text(decision: Decision, reason: str, names: Names) -> str:
    """Return one mistake: when it was made, what Expert would have done, and what it cost."""
    view = decision.view
    table = view.table
    is_throw = table.starter is None
    if is_throw:
        situation = f"{names.whose(table.dealer)} crib"
    elif table.series:
        situation = f"{cards_text(table.series)} · Count {table.running_count}"
    else:
        situation = "your lead"
    # Partners' scores come on two lines, and the mark for small text covers only one.
    scores = names.scores(table.scores).replace("\n", " · ")
    return lines(
        f"**Deal {table.deal}** · {situation}",
        f"-# {scores}",
        f"From {cards_text(view.held)} you {past_move(decision.made.move)}.",
        advice(decision.best.move, reason),
        f"-# {cost_text(decision)}",
    )


def _totals_text(game_review: Review, seat: int, names: Names) -> str:
    """Return the figures for the whole game: points given up, luck and chances of winning."""
    luck_lines = []
    if game_review.luck:
        luck_lines.append("**Luck**, in points above average")
        for player in (seat, *names.rivals(seat)):
            luck_lines.append(_luck_text(names[player], game_review.luck[player]))
    chances = game_review.chances
    return lines(
        "**Points given up**",
        f"{game_review.given_up_in_discards:.1f} in throws, "
        f"{game_review.given_up_in_play:.1f} in the play",
        *luck_lines,
        "**Winning chances**",
        f"Start {chances[0]:.0%}, high {max(chances):.0%}, low {min(chances):.0%}",
    )


def _luck_text(name: str, luck: Luck) -> str:
    """Return one player's luck in total, with its three parts on a line below."""
    # Each part is rounded first, so that the figures shown add up.
    total = sum(round(part, 1) for part in (luck.cards, luck.starters, luck.cribs))
    return lines(
        f"{name} **{signed(total)}**",
        f"-# cards {signed(luck.cards)}, starters {signed(luck.starters)}, "
        f"cribs {signed(luck.cribs)}",
    )
