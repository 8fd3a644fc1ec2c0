"""Writes the replay of a finished game: a page for each decision, with every hand face up."""

from bot.model.game import GameInfo
from bot.render.coach import choices
from bot.render.controls import Control
from bot.render.games.table import count_line, heading, score_bar
from bot.render.message import (
    Accent,
    Button,
    ButtonStyle,
    Menu,
    MenuOption,
    Message,
    Row,
    divided,
    lines,
    message,
    row,
)
from bot.render.names import Names
from bot.render.words import cards_text, counted
from engine.coach.review import Moment, Review

# Discord allows no more than this in one menu.
_MAX_MENU_OPTIONS = 25


class OpenReplay(Control, action="replay"):
    """The Replay button on a review, which opens the replay at its first decision."""

    game: int


class ReplayStep(Control, action="replay-step"):
    """A button that turns the replay to another decision."""

    game: int
    # The decision's index in `Review.moments`.
    to: int
    # Which button this is. Two buttons may lead to one decision, but Discord does not let two
    # share a custom_id.
    button: str


class ReplayDeal(Control, action="replay-deal"):
    """The menu that turns the replay to a deal. Its value is the index of a decision."""

    game: int


def page(info: GameInfo, review: Review, index: int, reason: str) -> Message:
    """Return the replay's page for `review.moments[index]`. `reason` explains Expert's choice.

    It has no picture, because pages are turned by editing the message, and an edit cannot safely
    bring a new picture.
    """
    moment = review.moments[index]
    decision = moment.decision
    table = decision.view.table
    names = Names(info, decision.view.seat)
    tracks = [score_bar(table, names, side, score) for side, score in enumerate(table.scores)]
    return message(
        *divided(
            lines(heading(table, names), *tracks, *_card_lines(moment, names)),
            lines(choices.verdict(decision), choices.expert_advice(decision, reason)),
            choices.shortlist(decision),
        ),
        f"-# Decision {index + 1} of {len(review.moments)}",
        _step_buttons(info.id, review, index),
        Menu("Jump to a deal", ReplayDeal(info.id), _deal_options(review, table.deal)),
        accent=Accent.WOOD,
    )


def _step_buttons(game_id: int, review: Review, index: int) -> Row | None:
    """Return the buttons Back, Next and Next mistake, each disabled if it has nowhere to go."""
    is_last = index == len(review.moments) - 1
    later_mistakes = [mistake for mistake in review.mistake_indexes if mistake > index]
    # A disabled button still needs a custom_id.
    next_mistake = min(later_mistakes, default=0)
    return row(
        Button("Back", ReplayStep(game_id, index - 1, "back"), enabled=index > 0),
        Button(
            "Next", ReplayStep(game_id, index + 1, "next"), ButtonStyle.MAIN, enabled=not is_last
        ),
        Button(
            "Next mistake",
            ReplayStep(game_id, next_mistake, "mistake"),
            enabled=bool(later_mistakes),
        ),
    )


def _card_lines(moment: Moment, names: Names) -> list[str]:
    """Return a line for each seat's cards, the reader's first. In the play, add the count."""
    view = moment.decision.view
    table = view.table
    others = [seat for seat in table.rules.round_from(view.seat) if seat != view.seat]
    hands = [
        f"{names[seat]} held {cards_text(moment.held[seat]) or 'no cards'}"
        for seat in (view.seat, *others)
    ]
    is_throw = table.starter is None
    if is_throw:
        return hands
    return [*hands, f"Laid: {count_line(table)}" if table.series else "It was your lead."]


def _deal_options(review: Review, current_deal: int) -> tuple[MenuOption, ...]:
    """Return a menu option for each deal, which leads to the first decision in that deal.

    If there are too many deals for one menu, those nearest to `current_deal` are offered.
    """
    indexes_by_deal: dict[int, list[int]] = {}
    for index, moment in enumerate(review.moments):
        deal = moment.decision.view.table.deal
        indexes_by_deal.setdefault(deal, []).append(index)
    nearest_first = sorted(indexes_by_deal, key=lambda deal: abs(deal - current_deal))

    all_mistakes = set(review.mistake_indexes)
    options = []
    for deal in sorted(nearest_first[:_MAX_MENU_OPTIONS]):
        indexes = indexes_by_deal[deal]
        mistakes = all_mistakes.intersection(indexes)
        note = counted(len(mistakes), "mistake") if mistakes else "No mistakes"
        options.append(MenuOption(f"Deal {deal}", str(indexes[0]), note))
    return tuple(options)
