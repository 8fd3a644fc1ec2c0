"""Whole events, held to a count made here from the result posts, with none of the bot's code.

To be quick, the night is of three games and most games are resigned. With WHOLE_EVENTS=1 in the
environment it is of nine, and four games in five are played out.
"""

import os
import re
from collections import defaultdict

import pytest

from tests.cogs.hall import Hall, seeded_draw  # noqa: F401

pytestmark = pytest.mark.usefixtures("seeded_draw")

LINE, SKUNKED, LAPSE = 61, 30, 5 * 60
AT_FULL_LENGTH = bool(os.environ.get("WHOLE_EVENTS"))
GAMES, PLAYED_OUT = (9, (1, 2, 3, 4)) if AT_FULL_LENGTH else (3, (0,))


async def play(hall, called, *, to_the_end):
    """Moves are random. A game that is not played out is resigned after a few."""
    club = hall.club
    await hall.ready(called)
    assert all(player.hand.cards for player in called.players)
    if to_the_end:
        while called.players[0].find("My hand"):
            assert await club.move(*called.players)
        return
    for _ in range(club.chance.choice([0, 0, 0, 6])):
        await club.move(*called.players)
    await hall.resign(club.chance.choice(called.players))


def read_game(hall, channel):
    """What a night's thread says of its game: for each player, their points, wins and spread."""
    posts = hall.club.public(channel)
    said = "\n".join(post.text for post in posts if "Verify" in post.buttons)
    first, second = re.search(r"🔴 (\w+) (?:plays|v) 🟦 (\w+)", posts[0].text).groups()
    if not said:
        came = re.search(r"so (\w+) wins the game by forfeit", posts[-1].text)[1]
        return {name: (2, 1, 10) if name == came else (0, 0, -10) for name in (first, second)}
    winner = re.search(r"🏆 (\w+) wins", said)[1]
    loser = second if winner == first else first
    if played := re.search(rf"wins {LINE}–(\d+)", said):
        high, low, least = LINE, int(played[1]), 1
    else:
        high, low = (int(re.search(rf"[🔴🟦] {name} (\d+)", said)[1]) for name in (winner, loser))
        least = 10
    skunk = high > SKUNKED >= low
    return {winner: (2 + skunk, 1, max(high - low, least)), loser: (0, 0, low - LINE)}


async def test_a_night_of_twelve_with_a_no_show_a_late_entry_and_a_restart(club):
    hall = Hall(club, 12)
    await hall.start(games=GAMES)
    *first_round, missed = hall.called()
    assert len(first_round) == 5
    assert all(set(called.post.pinged) == called.ids for called in hall.called())

    await missed.players[0].press("Ready", missed.post)
    await club.wait(LAPSE - 10)
    for called in first_round:
        await play(hall, called, to_the_end=False)
    await club.wait(11)
    assert hall.line(missed.players[1]) == (0, 0, -10)

    await hall.admit(hall.arrive("Milo"))
    games = 6
    while waiting := hall.called():
        assert len({each for called in waiting for each in called.ids}) == 2 * len(waiting)
        await play(hall, club.chance.choice(waiting), to_the_end=games % 5 in PLAYED_OUT)
        if (games := games + 1) == 4 * GAMES:
            await club.restart()

    cards = defaultdict(list)
    threads = [read_game(hall, channel) for channel in hall.channels[1:]]
    for game in threads:
        for name, mark in game.items():
            cards[name].append(mark)
    assert (
        len({frozenset(game) for game in threads}) == len(threads) == games == (13 * GAMES + 1) // 2
    )
    assert sorted(map(len, cards.values())) == [GAMES] * 12 + [GAMES + 1]
    totals = {}
    for name, card in cards.items():
        points, wins, spreads = zip(*card[:GAMES], strict=True)
        totals[name] = sum(points), sum(wins), sum(spreads), sum(max(each, 0) for each in spreads)
    places = {name: 1 + sum(other > totals[name] for other in totals.values()) for name in totals}
    assert hall.table == {name: (places[name], *totals[name][:3]) for name in totals}
    assert [line[0] for line in hall.table.values()] == sorted(places.values())

    [podium] = hall.saying("Best hand")
    assert [hall.names[each] for each in podium.pinged] == [min(places, key=places.get)]
    shows = "\n".join(post.text for post in hall.saying("The show"))
    best = max(map(int, re.findall(r"= (\d+)", shows)))
    assert podium.text.endswith(f"= {best}")


async def test_a_knockout_of_eleven_with_a_no_show_a_refused_entry_and_a_restart(club, request):
    if not AT_FULL_LENGTH:
        request.getfixturevalue("high_scoring")  # a knockout asks only who won each game
    hall = Hall(club, 11)
    sheet = await hall.open(format="knockout")
    await hall.organiser.press("Start", sheet)
    assert len(re.search("Byes: (.*)", hall.standings.text)[1].split(", ")) == 5
    await club.click_unseen((latecomer := hall.arrive("Milo"), sheet, "Join"))
    assert "has started, so its sheet is closed" in latecomer.sees()[-1].text

    missed = hall.called()[0]
    await missed.players[0].press("Ready", missed.post)
    await club.wait(LAPSE - 10)
    under_way = hall.called()[1:]
    for called in under_way:
        await hall.ready(called)
    await club.wait(11)
    came, absent = (hall.names[player.id] for player in missed.players)
    assert f"{came} beat {absent} by forfeit" in hall.standings.text

    await club.restart()
    for called in under_way:
        await hall.resign(called.players[0])
    games = 0
    while waiting := hall.called():
        games += 1
        await play(hall, club.chance.choice(waiting), to_the_end=games % 5 in PLAYED_OUT)

    ties, beaten = 0, {absent}
    for channel in hall.channels[1:]:
        results = [
            re.search(r"🏆 (\w+) wins", post.text)[1] for post in club.having("Verify", channel)
        ]
        pair = re.search(r"🔴 (\w+) (?:plays|v) 🟦 (\w+)", club.public(channel)[0].text).groups()
        if results:
            loser, winner = sorted(pair, key=results.count)
            assert results.count(winner) == 2 and loser not in beaten
            assert f"{winner} beat {loser} 2–{results.count(loser)}" in hall.standings.text
            ties, beaten = ties + 1, beaten | {loser}
    [champion] = {hall.names[player.id] for player in hall.players} - beaten
    [podium] = hall.saying("wins Knockout!")
    assert ties == 9 and [hall.names[each] for each in podium.pinged] == [champion]
    [bracket] = [post for post in club.public() if post.pictures]
    assert bracket.pictures[0]["description"].endswith(f"{champion} wins.")
