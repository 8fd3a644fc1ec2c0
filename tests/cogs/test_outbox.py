"""Each post goes out once, even where a command's own answer is that post."""

import sqlite3

import pytest

from bot.model.pace import DAY, MINUTE
from bot.store import posts
from tests.cogs.outages import lose_answers


@pytest.fixture
def fill_the_disk(monkeypatch):
    """For the next note that a post has been sent."""
    real = posts.mark_sent

    async def full(*_):
        monkeypatch.setattr(posts, "mark_sent", real)
        raise sqlite3.OperationalError("database or disk is full")

    return lambda: monkeypatch.setattr(posts, "mark_sent", full)


async def test_a_challenge_is_posted_once_though_the_disk_is_full_as_it_is_noted(
    club, fill_the_disk
):
    fill_the_disk()
    await club.alice.type("cribbage", opponent=club.bob)
    assert len(club.public()) == 1
    await club.wait(DAY)
    assert not club.having("Accept")


async def test_so_is_a_hand_that_is_asked_for_in_a_dm(club, fill_the_disk):
    await club.alice.type("preferences", hand="dm")
    await club.start()
    fill_the_disk()
    asked = await club.alice.dm.type("hand")
    assert [seen.id for seen in club.alice.dm.sees() if seen.cards] == [asked.id]


async def test_a_lost_answer_is_looked_for_more_than_once(club, monkeypatch):
    lose_answers(monkeypatch, ConnectionResetError, TimeoutError)
    await club.alice.type("cribbage", opponent=club.bob)
    assert len(club.having("Accept")) == 1


async def test_a_call_by_dm_is_not_edited_until_it_has_something_new_to_say(club):
    await club.alice.type("preferences", hand="dm")
    await club.start()
    await club.wait(3 * MINUTE)
    call = club.alice.dm.hand
    assert not call.silent
    assert not [each for each in club.env.http_requests if each.path.endswith(f"/{call.id}")]
