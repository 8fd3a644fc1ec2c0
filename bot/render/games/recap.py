"""Tells a player what has happened since they last acted, with every point that was scored."""

from collections.abc import Sequence

from bot.model.game import Recent
from bot.render.games.commentary import commentary
from bot.render.names import Names
from bot.render.words import listed
from engine.cards import Cards
from engine.happenings import Happening, Laid, SaidGo, Shown
from engine.moves import other
from engine.state import Phase
from engine.views import TableView

# A deal's happenings, each with the players' names as they then were.
_Deal = Sequence[tuple[Happening, Names]]


def recap(table: TableView, recent: Recent, seat: int, names: Names) -> list[str]:
    """Return a few short lines on what has happened since a seat last chose a card.

    A quick reply, or a new deal, would otherwise hide all this from the player. Someone who has
    left a game of three or four gets none, since the cards are no longer theirs.
    """
    if table.rules.seats > 2 and any(leaver.seat == seat for leaver in table.departures):
        return []
    if table.phase is Phase.DISCARD:
        left_by_then = [leaver for leaver in table.departures if leaver not in table.happenings]
        last_deal = names.at_each(recent.last_deal, left_by_then)
        ending = _end_of_deal(last_deal, recent.last_auto_laid, seat, names)
        return ["How the last deal ended:", *ending] if ending else []
    this_deal = names.at_each(table.happenings, table.departures)
    if table.show:
        return _end_of_deal(this_deal, recent.auto_laid, seat, names)
    return _since_own_card(this_deal, recent.auto_laid, seat)


def _end_of_deal(deal: _Deal, auto_laid: Cards, seat: int, names: Names) -> list[str]:
    """Describe the last cards of the play, and then what each hand was worth in the show."""
    show = [happening for happening, _ in deal if isinstance(happening, Shown)]
    has_declared = any(shown.seat == seat and shown.declared is not None for shown in show)
    if has_declared:
        play = []  # the player saw the end of the play before they counted
    else:
        without_gos = [
            (each, names_then) for each, names_then in deal if not isinstance(each, SaidGo)
        ]
        play = _since_own_card(without_gos, auto_laid, seat)
    if not show:
        return play
    if any(shown.declared is not None for shown in show):
        return play + [_claim(shown, names) for shown in show]
    first, *rest = show
    totals = [f"{_whose_hand(first, names, capital=True)} scored {first.score.points}"]
    totals += [f"{_whose_hand(shown, names)} {shown.score.points}" for shown in rest]
    return [*play, listed(totals)]


def _since_own_card(deal: _Deal, auto_laid: Cards, seat: int) -> list[str]:
    """Describe the play from the last card that a seat chose, or all of it if it chose none."""
    start = 0
    for position, (happening, _) in enumerate(deal):
        if (
            isinstance(happening, Laid)
            and happening.seat == seat
            and happening.card not in auto_laid
        ):
            start = position
    text_lines = []
    for happening, names in deal[start:]:
        if line := commentary(happening, names, auto_laid):
            text_lines.append(line)
        elif isinstance(happening, Laid) and happening.seat != seat:
            text_lines.append(f"{names[happening.seat]} played {happening.card}")
    return text_lines


def _whose_hand(shown: Shown, names: Names, *, capital: bool = False) -> str:
    """Name a hand or a crib of the show, such as "your crib"."""
    return f"{names.whose(shown.seat, capital=capital)} {'crib' if shown.crib else 'hand'}"


def _claim(shown: Shown, names: Names) -> str:
    """Say what a hand was worth, what was claimed for it, and who pegged any muggins."""
    worth = f"{_whose_hand(shown, names, capital=True)} was worth {shown.score.points}"
    if shown.declared == shown.score.points:
        return f"{worth}, as claimed."
    claim = f"{worth}, and {names.as_object(shown.seat)} claimed {shown.declared}."
    if shown.muggins:
        return f"{claim} Muggins! {names[other(shown.seat)]} pegged {shown.muggins}."
    return claim
