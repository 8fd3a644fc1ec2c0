"""Each gets a short private answer that names the cause, and changes nothing."""

import discord
import pytest
import simcord

from bot.games import moves


def refused(answer, cause):
    return answer.private and cause in answer.text


async def test_challenging_yourself_or_another_bot(club):
    robot = club.join("Robot", bot=True)
    assert refused(await club.alice.type("cribbage", opponent=club.alice), "yourself")
    assert refused(await club.alice.type("cribbage", opponent=robot), "bots")
    assert club.public() == []


async def test_challenging_someone_who_cannot_see_the_channel(club, monkeypatch):
    # Discord sends these with a command's options, and SimCord does not.
    monkeypatch.setattr(discord.Member, "resolved_permissions", discord.Permissions.none())
    assert refused(await club.alice.type("cribbage", opponent=club.bob), "can't see this channel")


async def test_the_wrong_person_answering_a_challenge(club):
    challenge = await club.alice.type("cribbage", opponent=club.bob)
    for label in ("Accept", "Decline", "Withdraw"):
        assert refused(await club.carol.press(label), "challenge is")
    assert refused(await club.alice.press("Accept"), "your own")
    assert refused(await club.alice.press("Decline"), "Withdraw")
    assert refused(await club.bob.press("Withdraw"), "Decline")
    assert [seen.parts for seen in club.public()] == [challenge.parts]


async def test_a_stranger_at_the_table(club):
    await club.start()
    assert refused(await club.carol.press("My hand"), "isn't your game")
    await club.bob.press("Resign", await club.bob.type("resign"))
    for label in ("Rematch", "Review"):
        assert refused(await club.carol.press(label), "isn't your game")


async def test_a_card_out_of_turn_a_double_click_and_an_old_hand(club):
    leader, waiter = await club.to_the_play()
    old, saved = leader.hand, club.moves_saved
    first, second = old.playable[:2]
    clicks = await club.click_unseen((waiter, waiter.hand, waiter.hand.cards[0]))
    assert club.moves_saved == saved
    clicks += await club.click_unseen((leader, old, first), (leader, old, first))
    assert club.moves_saved == saved + 1
    await club.move(waiter)
    clicks += await club.click_unseen((leader, old, second))
    assert club.moves_saved == saved + 2
    assert all(click.acknowledged for click in clicks)
    assert second in leader.hand.playable and first not in leader.hand.playable


async def test_a_command_in_a_dm(club):
    answer = await club.alice.actor.user.slash("cribbage")
    assert "only works in a server" in str(answer.response.components)
    with pytest.raises(simcord.SetupError, match="not visible"):
        await club.alice.actor.user.slash("leaderboard")


@pytest.mark.parametrize("permission", ["send_messages", "view_channel"])
async def test_a_channel_where_the_bot_may_not_post(club, permission):
    await club.permit(**{permission: False})
    named = permission.replace("_", " ").title()
    assert refused(await club.alice.type("cribbage", opponent=club.bob), named)
    assert refused(await club.alice.type("practice"), named)
    assert club.sql("SELECT * FROM games") == []


async def test_a_thread_that_the_bot_may_not_make(club):
    await club.permit(create_public_threads=False)
    answer = await club.alice.type("cribbage", opponent=club.bob, thread=True)
    assert refused(answer, "Create Public Threads")


async def test_a_second_game_with_one_opponent_offers_the_first(club):
    await club.alice.type("cribbage", opponent=club.bob)
    assert refused(await club.alice.type("cribbage", opponent=club.bob), "already challenged")
    crossed = await club.bob.type("cribbage", opponent=club.alice)
    assert refused(crossed, "already waiting for you")
    await club.bob.press("Accept", crossed)
    assert club.table and not club.having("Accept")
    again = await club.bob.type("cribbage", opponent=club.alice)
    assert refused(again, "already have a game") and again.live == ["My hand"]


async def test_an_eleventh_game(club):
    for number in range(10):
        await club.start(club.alice, club.join(f"Rival {number}"))
    assert refused(await club.alice.type("cribbage", opponent=club.bob), "10 unfinished")
    await club.bob.type("cribbage", opponent=club.alice)
    assert refused(await club.alice.press("Accept"), "10 unfinished")
    assert len((await club.alice.type("hand")).live) == 10


async def test_no_game_to_find(club):
    assert refused(await club.alice.type("hand"), "no game")
    assert refused(await club.alice.type("resign"), "no game")


async def test_pestering_says_when_to_try_again(club):
    for _ in range(10):
        await club.bob.press("Decline", await club.alice.type("cribbage", opponent=club.bob))
    assert refused(await club.alice.type("cribbage", opponent=club.bob), "Try again in 1 hour")
    assert not (await club.alice.type("cribbage", opponent=club.carol)).private
    await club.wait(3601)
    assert not (await club.alice.type("cribbage", opponent=club.bob)).private


async def test_friends_who_keep_playing_are_not_pestering(club):
    for _ in range(12):
        await club.quick_win(club.alice, club.bob)
    assert "Alice leads by 12 games to 0" in club.result.text


async def test_a_flood_of_costly_commands(club):
    for _ in range(40):
        await club.alice.type("count", cards="5 5 5 j 5")
    assert refused(await club.alice.type("count", cards="5 5 5 j 5"), "Try again in 1 minute")
    assert "28" in (await club.bob.type("count", cards="5 5 5 j 5")).text


async def test_a_button_from_a_later_release(club):
    await club.start()
    table = club.table
    table.buttons["My hand"] = {"custom_id": "cb9:hand:1"}
    [click] = await club.click_unseen((club.alice, table, "My hand"))
    assert click.ephemeral and "/hand" in str(click.response.components)


@pytest.mark.logs_errors
async def test_an_unexpected_error_is_answered_and_logged_with_the_game(club, monkeypatch, caplog):
    leader, _ = await club.to_the_play()
    with monkeypatch.context() as patch:
        patch.setattr(moves, "apply", lambda *_: 1 / 0)
        assert refused(await leader.press(leader.hand.playable[0]), "went wrong")
    [(game_id,)] = club.sql("SELECT id FROM games")
    assert f"game {game_id}: unexpected error" in caplog.text
    assert await club.move(leader)
