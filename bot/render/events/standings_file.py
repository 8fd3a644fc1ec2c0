"""An event's standings as a spreadsheet, with a row for each player, best first."""

import re

from bot.model.accents import without_accents
from bot.model.event import Event
from bot.render.events.names import plain_names
from bot.render.events.standings import progress
from bot.render.events.wording import bold_name, round_name
from bot.render.message import Message
from bot.render.spreadsheet import Cell, spreadsheet
from bot.render.words import dotted
from engine.tournament.knockout import Knockout
from engine.tournament.night import Night


def standings_file(event: Event) -> Message:
    """Return the message with the file of an event that has been drawn."""
    contest = event.drawn_contest
    table = _night(event, contest) if isinstance(contest, Night) else _knockout(event, contest)
    # Discord's reference to an attachment takes only plain letters and digits.
    words = re.findall("[a-z0-9]+", without_accents(event.name).lower())
    file_name = "-".join([*words, "standings"])
    return spreadsheet(dotted(bold_name(event), progress(event)), file_name, table)


def _night(event: Event, night: Night) -> list[list[Cell]]:
    names = plain_names(event)
    table: list[list[Cell]] = [["Place", "Player", "Card points", "Wins", "Spread", "Status"]]
    for player, place in night.places().items():
        total = night.total(player)
        figures = [total.points, total.wins, total.spread]
        status = "out" if player in night.dropped else None
        table.append([place if night.has_results else None, names[player], *figures, status])
    return table


def _knockout(event: Event, knockout: Knockout) -> list[list[Cell]]:
    """Return a knockout's rows. Nobody has a place until it has finished."""
    names = plain_names(event)
    places = event.places
    seeds = event.seeds
    table: list[list[Cell]] = [["Place", "Player", "Seed", "Round reached", "Status"]]
    for player in knockout.places():
        reached = round_name(knockout.ties_reached[player][-1].number)
        status = None if player in knockout.still_in else "out"
        table.append([places.get(player), names[player], seeds.get(player), reached, status])
    return table
