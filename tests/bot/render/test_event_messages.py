"""Checks that an event's longest messages fit. They take too many games to reach by playing."""

import random
import re
from dataclasses import replace
from functools import cache

import pytest

from bot.model.event import Event, EventStage, Format, Playing
from bot.model.people import Player
from bot.model.terms import Terms
from bot.render.events.card import my_card
from bot.render.events.standings import DrawnBracket, private_standings, standings
from engine.tournament.knockout import Knockout
from engine.tournament.marks import Mark
from engine.tournament.night import Night

PLAYERS = range(1, 65)
SNOWFLAKE = 10**18
NO_NAME_DRAWN = DrawnBracket(None, {each: f"Player {each}" for each in PLAYERS})
WIN = (Mark(3, True, 121), Mark(0, False, -121))


@cache
def contests(form, every):
    """Return a contest of 64 players after each `every` results, from its draw to its end."""
    chance, found = random.Random(0), []
    contest = Night.drawn(PLAYERS, 24) if form is Format.NIGHT else Knockout.drawn(PLAYERS)
    while not contest.over:
        for pairing in contest.due():
            contest = contest.start(pairing.number)
        found.append(contest)
        contest = contest.settle(chance.choice(contest.in_play).number, WIN)
    return [*found[::every], contest]


def stages(form, name, every):
    """Yield an event for each of those contests, with a thread for each game in play."""
    night = form is Format.NIGHT
    for contest in contests(form, every):
        yield Event(
            id=1,
            club_id=SNOWFLAKE,
            channel_id=SNOWFLAKE,
            name="*" * 50,
            organiser=Player(1, 1, "Olga"),
            format=form,
            games=24 if night else 5,
            terms=Terms(best_of=1 if night else 5),
            stage=EventStage.FINISHED if contest.over else EventStage.RUNNING,
            closes_at=0,
            starts_itself=False,
            entrants={each: Player(each, each, f"{each:02}{name}") for each in PLAYERS},
            contest=contest,
            started=frozenset(PLAYERS),
            playing={
                each.number: Playing(1, SNOWFLAKE + each.number, True, (2, 2))
                for each in contest.in_play
            },
        )


def text_of(message):
    return "".join(part for part in message.parts if isinstance(part, str))


@pytest.mark.parametrize(("form", "every"), [(Format.NIGHT, 100), (Format.KNOCKOUT, 4)])
@pytest.mark.parametrize("name", ["Granny", "*" * 30, "🦨" * 30, "محمد" * 7])
def test_sixty_four_players_fit_and_ordinary_names_are_whole(form, every, name):
    for event in stages(form, name, every):
        shown = text_of(standings(event))
        private = private_standings(event, 1, NO_NAME_DRAWN, may_rule=True)
        for text in (shown, text_of(private), text_of(my_card(event, 1, may_drop_out=True))):
            assert len(text.encode("utf-16-le")) // 2 <= 4000
        if name == "Granny":
            assert len(set(re.findall(r"\d\dGranny", shown))) == 64


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Jo", "64\\. 01Jo · **0** pts · 0 won · -121"),
        ("Grandma Jo", "64\\. 01Grandma Jo · **0** · 0 · -121"),
        ("Wolfgang Amadeus Mountbatten", "64\\. 01Wolfgang Am… · **0** · 0 · -121"),
        ("山田太郎" * 3, "64\\. 01山田太郎山田太… · **0** · 0 · -121"),
    ],
)
def test_a_line_of_the_standings_is_shortened_to_fit_a_phone(name, line):
    event = next(stages(Format.NIGHT, name, 100))
    pairing = event.contest.in_play_for(1)
    night = event.contest.settle(pairing.number, WIN[:: 1 if pairing.players[1] == 1 else -1])
    shown = text_of(standings(replace(event, contest=night)))
    assert line in shown.replace("\xa0", " ").splitlines()
