import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.club import members
from bot.games import deadlines
from bot.model.game import Cancelled
from bot.model.people import FORGOTTEN_NAME
from bot.model.posts import GameDestination, PostKind
from bot.model.refusal import Refusal
from tests.bot.house import ALICE, BOB, CAROL, DAVE, dm_of


async def forget_bob(house):
    await house.services.privacy.forget(BOB.user_id)


def bob_is_stored(house):
    with closing(sqlite3.connect(house.path)) as db:
        dump = "\n".join(db.iterdump())
    return any(str(trace) in dump for trace in (BOB.name, BOB.user_id, dm_of(BOB)))


async def test_the_forgotten_leave_every_game_and_no_trace(house):
    await house.by_dm(BOB)
    games = [
        await house.start(ALICE, BOB),
        await house.offer(BOB, CAROL),
        await house.offer(DAVE, BOB),
        await house.sit(await house.offer(ALICE, seats=4), BOB),
        await house.start(seats=3),
    ]
    assert bob_is_stored(house)
    await forget_bob(house)
    played, made, received, table, family = [await house.get(game) for game in games]
    assert (played.state.won.side, played.info.names) == (0, ("Alice", FORGOTTEN_NAME))
    assert made.info.cancelled is Cancelled.WITHDRAWN
    assert received.info.cancelled is Cancelled.DECLINED
    assert (table.info.people, family.playing, family.present) == ([0], True, [0, 2])
    for game in games:
        await house.deliver(game)  # his DM's id is kept until his hands there are taken down
    assert not bob_is_stored(house)


async def test_a_game_that_they_had_left_or_finished_forgets_them_too(house):
    games = [await house.resign(await house.start(seats=seats), 1) for seats in (2, 3)]
    await forget_bob(house)
    for game in games:
        assert (await house.get(game)).info.seats[1].player[1:] == (None, FORGOTTEN_NAME)


async def test_their_hand_in_a_dm_is_taken_down(house):
    await house.by_dm(BOB)
    game = await house.start()
    house.signalled.clear()
    await forget_bob(house)
    assert [post.stale for post in await house.posts(game, PostKind.HAND)] == [True]
    assert GameDestination(game.id, dm_seat=1) in house.signalled


async def test_their_match_ends_and_nobody_is_asked_to_be_ready(house):
    game = await house.start(best_of=3)
    await forget_bob(house)
    await house.wait(0, game)
    assert await house.unfinished(ALICE) == []


async def test_the_sweep_finishes_what_a_stop_cut_short(house, monkeypatch):
    game = await house.start()
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(deadlines, "remove_forgotten_players", None)
        await forget_bob(house)
    await house.restart()
    await house.wait(0)
    assert (await house.get(game)).state.won.side == 0


async def test_a_backup_only_puts_off_clearing_the_name_from_the_disk(house):
    def on_disk():
        return any(b"Bob" in file.read_bytes() for file in house.path.parent.glob("*.db*"))

    await house.start()
    with closing(sqlite3.connect(house.path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM players").fetchall()
        await forget_bob(house)
        assert house.services.privacy.scrub_due and on_disk()
    await house.services.privacy.scrub()
    assert not house.services.privacy.scrub_due and not on_disk()


async def race(house, rival, lead):
    """Forget Bob when the rival is so many trips to the database ahead."""
    racing = asyncio.ensure_future(rival)
    for _ in range(lead):
        await house.sql("SELECT 1")
    await forget_bob(house)
    [outcome] = await asyncio.gather(racing, return_exceptions=True)
    assert isinstance(outcome, Refusal) or not isinstance(outcome, Exception)


@pytest.mark.parametrize("lead", [0, 1, 2, 4, 30])
async def test_racing_a_rematch_leaves_no_challenge_and_no_trace(house, lead):
    game = await house.resign(await house.start(), 1)
    await race(house, house.rematch(game, 0), lead)
    assert await house.unfinished(ALICE) == [] and not bob_is_stored(house)


@pytest.mark.parametrize("lead", [0, 1])
async def test_racing_the_news_of_closed_dms_leaves_no_trace(house, lead):
    await house.by_dm(BOB)
    game = await house.start()
    await race(house, members.dm_closed(house.games, game.id, 1), lead)
    await house.deliver(game)
    assert not bob_is_stored(house)
