"""A server can keep its channels quiet."""

import pytest

from bot.model.pace import HOUR, MINUTE
from tests.cogs.hall import Hall
from tests.cogs.outages import recover

EDITS = "/channels/{}/messages/*"


@pytest.fixture
async def phones(club):
    """Alice and Bob have started a game, which both play by DM."""
    for player in (club.alice, club.bob):
        await player.type("preferences", hand="dm")
    await club.start(length=61)
    return club.alice.dm, club.bob.dm


def posts_made(club):
    path = f"/channels/{club.channel.id}/messages"
    return len(
        [each for each in club.env.http_requests if (each.method, each.path) == ("POST", path)]
    )


async def test_a_slow_game_by_dm_posts_only_a_table_and_a_show_for_each_deal(
    club, high_scoring, phones
):
    while await club.move(*phones):
        await club.wait(3 * HOUR)
        assert all(f"Deal {club.deals_made}" in table.text for table in club.having("My hand"))
    assert club.result
    assert posts_made(club) <= 2 * club.deals_made + 2  # with the cut and the result


@pytest.mark.parametrize(("status", "code"), [(429, 30046), (400, 50083), (400, 50035)])
async def test_an_old_table_that_cannot_be_edited_is_not_posted_again(club, phones, status, code):
    await club.wait(3 * HOUR)
    before = posts_made(club)
    club.env.inject_error(
        "PATCH", EDITS.format(club.channel.id), status=status, code=code, times=None
    )
    await club.move(*phones)
    assert posts_made(club) == before and "Both" in club.table.text
    recover(club)
    await (club.wait(6 * MINUTE) if code == 30046 else club.move(*phones))
    assert "Both" not in club.table.text


async def test_an_old_table_still_comes_down_to_someone_who_plays_in_the_channel(club):
    await club.bob.type("preferences", hand="dm")
    await club.start()
    old = club.table
    await club.wait(3 * HOUR)
    await club.move(club.bob.dm)
    assert club.table.id != old.id


async def test_a_league_by_dm_edits_its_standings_in_place(club):
    hall = Hall(club, 3)
    for player in hall.players:
        await player.type("preferences", hand="dm")
    await hall.start(pace="relaxed")
    old = hall.standings
    await club.wait(3 * HOUR)
    await hall.drop(hall.players[0])
    assert hall.standings.id == old.id and hall.standings.text != old.text


@pytest.mark.parametrize("when", ["before the sheet", "before the start"])
async def test_an_event_opens_no_threads_where_the_server_wants_none(club, when):
    hall = Hall(club, 4)
    if when == "before the sheet":
        await hall.manager.type("cribbage-settings", thread=False)
    sheet = await hall.open()
    await hall.manager.type("cribbage-settings", thread=False)
    await hall.organiser.press("Start", sheet)
    assert len(hall.called()) == 2 and hall.channels == [club.channel]


async def test_reset_goes_back_to_threads_when_busy_and_says_what_it_replaced(club):
    meg = club.join("Meg", manager=True)
    reset = await meg.press("Reset", await meg.type("cribbage-settings", thread=False, length=61))
    assert "Before the reset: First to 61" in reset.text
    shown = (await meg.type("cribbage-settings")).text
    assert (
        "when its channel is busy" in shown and "First to 121" in shown and "Integrations" in shown
    )


async def test_another_channel_is_suggested_before_a_permission(club):
    await club.to_the_play()
    await club.permit(send_messages=False)
    refusal = (await club.carol.type("cribbage")).text
    await club.play_deal()
    for text in (refusal, club.alice.hand.text):
        assert text.index("another") < text.index("permission")


async def test_share_edits_no_picture(club):
    answer = await club.alice.type("count", cards="5h 5c 5s jd 5d")
    before = len(club.env.http_requests)
    await club.alice.press("Share", answer)
    edit, post = club.env.http_requests[before:]
    assert "attachment://" not in str(edit.json) and "attachment://" in str(post.json)
