"""Whatever the second release left waiting, or still owed, carries on after an upgrade.

release_2_scenes.json was written by that release, and must not change. The script beside it tells
the story of each scene.
"""

import pytest

from bot.model.pace import DAY, MINUTE
from tests.cogs.outages import losses
from tests.cogs.release_2 import SCENES, stored, upgrade
from tests.cogs.test_leaderboard import board

# The posts owed in each scene and place, in order: some of the words, and whom each one calls.
OWED = {
    "owed_show": {
        "channel": [("The show · deal 2", ""), ("Deal 3", "")],
        "Bob's DM": [("The show · deal 2", ""), ("Your throw", "")],
    },
    "owed_reminder": {"channel": [("it's your throw against Alice and Bob", "Carol")]},
    "owed_claim": {"channel": [("Alice has run out of time", "Bob")]},
    "owed_call": {"channel": [("Bob to play", "")], "Bob's DM": [("Alice played A♦", "")]},
    "owed_leaver": {"channel": [("Carol resigned", "")]},
    "owed_closed_dm": {"channel": [("I can't reach your DMs", "Bob")]},
    "owed_result": {"channel": [("your game is over", "Bob"), ("Alice resigned", "")]},
    "owed_next_game": {
        "channel": [
            ("your game is over", "Alice Bob"),
            ("Bob ran out of time", ""),
            ("game 2 of your match", "Alice Bob"),
        ]
    },
    "owed_forfeit": {"channel": [("Alice wins the match by forfeit", "Alice Bob")]},
    "owed_void": {"channel": [("voided: Alice beat Bob", "Alice Bob")]},
    "owed_podium": {"channel": [("Knockout", ""), ("wins Knockout", "Ada")]},
}


async def ready_up(club, post, *players):
    """Each presses Ready, and the game is dealt at the last press and no sooner."""
    channel = players[0].channel
    for player in players:
        assert not club.having("My hand", channel)
        await player.press("Ready", post)
    [table] = club.having("My hand", channel)
    assert "Deal 1" in table.text and not club.having("Ready", channel)
    for player in players:
        assert len((await player.press("My hand", table)).cards) == 6


def test_the_scenes_hold_what_was_waiting():
    ready_in_each_pairing = """
        SELECT sum(ready) FROM games JOIN seats ON game_id = id
        WHERE status = 'challenge' AND challenger IS NULL GROUP BY id ORDER BY 1"""
    assert stored("night", ready_in_each_pairing) == [(0,), (1,)]
    assert stored("match", ready_in_each_pairing) == [(1,)]
    between_games = "SELECT best_of FROM games WHERE status = 'challenge' AND wins0 + wins1 = 1"
    assert stored("match", between_games) == stored("tie", between_games) == [(3,)]
    assert stored("timed_sheet", "SELECT stage, starts_itself FROM events") == [("sign-up", 1)]
    in_dms = "SELECT kind, about FROM posts WHERE seat IS NOT NULL AND message_id IS NOT NULL"
    assert stored("dm_hand", in_dms) == [("hand", 0)]
    assert stored("dm_call", in_dms) == [("call", 2)]
    assert stored("no_server", "SELECT club_id, status FROM games") == [(0, "playing")]


def test_the_scenes_owe_posts_with_every_meaning_of_about():
    query = "SELECT kind, about FROM posts WHERE message_id IS NULL"
    owed = {post for scene in SCENES for post in stored(scene, query)}
    [(next_game,)] = stored("owed_next_game", "SELECT id FROM games WHERE status = 'challenge'")
    deals = {("table", 1), ("table", 3), ("show", 2)}
    seats = {("reminder", 2), ("claim", 1), ("left", 2), ("dm closed", 1)}
    masks_of_seats = {("ended", 0b10), ("ended", 0b11)}
    move_plus_one = {("call", 2)}
    ids = {("next game", next_game), ("ruling", 2), ("ruling", 3)}
    assert deals | seats | masks_of_seats | move_plus_one | ids <= owed
    assert {kind for kind, about in owed if about == 0} == {
        *("thread", "start", "hand", "result", "called off", "voided", "anchor", "pairing"),
        *("standings", "bracket", "last bracket", "podium"),
    }


async def test_a_nights_pairings_still_wait_and_one_who_was_ready_still_is(club):
    old = await upgrade(club, "night")
    await club.wait(15)
    post, (_, ben) = old.pairing("Ada", "Ben")
    await ready_up(club, post, ben)
    post, players = old.pairing("Cleo", "Dev")
    await ready_up(club, post, *players)

    await ben.press("Resign", await ben.type("resign"))
    [standings] = club.having("My card")
    assert "Ada · 2\xa0pts" in standings.text


async def test_a_pairing_that_nobody_answers_is_forfeited_in_the_end(club):
    old = await upgrade(club, "night")
    _, (ada, _) = old.pairing("Ada", "Ben")
    for _ in range(3):
        await club.wait(2 * MINUTE)
    assert any("Ada wins the game by forfeit" in seen.text for seen in old.new_posts(ada.channel))


@pytest.mark.parametrize("scene", ["night", "match", "tie"])
async def test_whoever_had_yet_to_be_ready_is_called_again_and_has_all_their_time(club, scene):
    old = await upgrade(club, scene)
    await club.wait(5 * MINUTE - 1)
    posted = [seen for at in (club.channel, *club.channel.threads) for seen in old.new_posts(at)]
    called = {user_id for seen in posted if "Ready" in seen.live for user_id in seen.pinged}
    awaited = club.sql(
        """SELECT user_id FROM seats JOIN players ON players.id = player_id
           JOIN games ON games.id = game_id WHERE status = 'challenge' AND NOT ready"""
    )
    assert called and called == {user_id for (user_id,) in awaited} and not losses(posted)


async def test_a_game_that_had_stood_for_nearly_14_days_gets_its_two_days_warning(club):
    await upgrade(club, "dm_hand", f"UPDATE games SET moved_at = moved_at - {14 * DAY - 60}")
    await club.wait(2 * DAY - MINUTE)
    assert club.having("Keep this game") and club.table


async def test_the_upgrade_posts_nothing_again_for_a_slow_game_with_nothing_due(club):
    old = await upgrade(
        club,
        "dm_call",
        f"UPDATE posts SET sent_at = sent_at - {DAY}",
        f"UPDATE games SET moved_at = moved_at - {DAY}, wake_at = wake_at + {DAY}",
    )
    await club.wait(15)
    assert not old.new_posts() and not old.new_posts(club.bob.dm.channel)


async def test_a_dm_that_was_given_up_outside_servers_is_found_again(club):
    old = await upgrade(club, "no_server", "UPDATE preferences SET dm_channel_id = NULL")
    [call] = old.new_posts(club.alice.dm.channel)
    assert call.playable and not call.silent


async def test_a_game_leaves_the_thread_that_it_was_in_when_that_is_deleted(club):
    old = await upgrade(club, "tie")
    _, (ada, _) = old.pairing("Ada", "Ben")
    club.env.backend.delete_channel(ada.channel.id)
    await club.env.settle()
    assert old.pairing("Ada", "Ben")[1][0].channel == club.channel


async def test_a_match_goes_on_from_between_its_games(club):
    old = await upgrade(club, "match")
    await club.wait(15)
    post, (_, bob) = old.pairing("Alice", "Bob")
    await ready_up(club, post, bob)
    assert "Bob's crib" in club.table.text
    await bob.press("Resign", await bob.type("resign"))
    assert "Alice 2, Bob 0" in club.result.text and not club.having("Ready")


async def test_a_knockouts_tie_goes_on_from_between_its_games(club):
    old = await upgrade(club, "tie")
    await club.wait(15)
    post, (ada, ben) = old.pairing("Ada", "Ben")
    await ready_up(club, post, ada, ben)
    await ben.press("Resign", await ben.type("resign"))
    [standings] = club.having("My card")
    assert "Ada beat Ben" in standings.text


async def test_a_timed_sheet_still_takes_names_and_starts_itself(club):
    old = await upgrade(club, "timed_sheet")  # 20 minutes before its start
    await club.carol.press("Join")
    await club.wait(5 * MINUTE)
    await club.wait(14 * MINUTE)
    assert club.having("Join") and not club.having("My card")
    await club.wait(MINUTE)
    [standings] = club.having("My card")
    assert all(name in standings.text for name in ("Ada", "Ben", "Cleo", "Dev", "Carol"))
    assert not club.having("Join") and standings.id in [seen.id for seen in old.new_posts()]
    assert [len(club.having("Ready", thread)) for thread in club.channel.threads] == [1, 1]


@pytest.mark.parametrize(("scene", "calls"), [("dm_hand", 1), ("dm_call", 0)])
async def test_a_hand_in_a_dm_calls_once_and_plays(club, scene, calls):
    old = await upgrade(club, scene)
    phone = club.bob.dm
    assert phone.hand.playable == ["4♥", "9♥", "10♣", "K♣"] and not old.new_posts(phone.channel)
    await club.wait(2 * MINUTE)  # the first reminder, unless the DM has already called him
    assert [seen.silent for seen in old.new_posts(phone.channel)] == [False] * calls

    await phone.press("9♥", phone.hand)
    assert "Count 10" in club.table.text and not phone.hand.playable
    await club.alice.press("My hand")
    assert await club.move(club.alice) and phone.hand.playable
    assert len([seen for seen in phone.sees() if seen.cards]) == 1


async def test_a_game_with_no_server_plays_on_in_both_dms(club):
    await upgrade(club, "no_server")
    alice, bob = club.alice.dm, club.bob.dm
    await alice.press("4♠", alice.hand)
    assert "Count 6" in bob.hand.text and bob.hand.playable
    await club.play_deal(alice, bob)
    assert all(dm.sees()[-2].text.startswith("The show") for dm in (alice, bob))


@pytest.mark.parametrize("scene", OWED)
async def test_owed_posts_arrive_once(club, scene):
    old = await upgrade(club, scene)
    places = {"channel": club.channel, "Bob's DM": club.bob.dm.channel}
    for _ in range(2):
        for place, channel in places.items():
            expected, posted = OWED[scene].get(place, []), old.new_posts(channel)
            assert len(posted) == len(expected), posted
            for seen, (words, called) in zip(posted, expected, strict=True):
                assert words in seen.text
                assert set(seen.pinged) == {old.member(name).id for name in called.split()}
        await club.restart()


async def test_an_owed_call_rings_and_plays(club):
    await upgrade(club, "owed_call")
    [call] = [seen for seen in club.bob.dm.sees() if seen.cards]
    assert not call.silent
    await club.bob.dm.press("9♥", call)
    assert "Count 10" in club.table.text


async def test_an_owed_offer_of_the_win_can_be_taken(club):
    await upgrade(club, "owed_claim")
    await club.bob.press("Claim the win")
    assert "Bob wins on time" in club.result.text


async def test_an_owed_next_game_can_be_played(club):
    old = await upgrade(club, "owed_next_game")
    await club.wait(15)
    post, players = old.pairing("Alice", "Bob")
    await ready_up(club, post, *players)


async def test_an_owed_thread_is_opened_and_gets_the_start_and_the_table(club):
    old = await upgrade(club, "owed_start")
    await club.restart()
    [thread] = club.channel.threads
    start, table = old.new_posts(thread)
    assert set(start.pinged) == {club.alice.id, club.bob.id} and not old.new_posts()
    assert len((await old.member("Alice", thread).press("My hand", table)).cards) == 6


async def test_an_owed_draw_is_posted_and_its_pairings_can_be_played(club):
    old = await upgrade(club, "owed_draw")
    await club.restart()
    await club.wait(15)
    [standings] = club.having("My card")
    assert "Ada v Ben" in standings.text and not club.having("Join")
    assert len([seen for seen in old.new_posts() if seen.pictures]) == 1  # the bracket
    assert len(club.channel.threads) == 2
    for names in (("Ada", "Ben"), ("Cleo", "Dev")):
        post, players = old.pairing(*names)
        assert set(post.pinged) == {player.id for player in players}
        await ready_up(club, post, *players)


async def test_owed_rulings_are_announced_once_and_in_order(club):
    old = await upgrade(club, "owed_rulings")
    await club.restart()
    dropped, admitted = [seen for seen in old.new_posts() if "Olga has" in seen.text]
    assert "dropped" in dropped.text and dropped.pinged == [old.member("Dev").id]
    assert "admitted" in admitted.text and admitted.pinged == [old.member("Finn").id]
    in_threads = [seen.text for thread in club.channel.threads for seen in old.new_posts(thread)]
    assert sum("Cleo wins the game by forfeit" in text for text in in_threads) == 1
    post, players = old.pairing("Cleo", "Edie")
    await ready_up(club, post, *players)


@pytest.mark.parametrize(
    ("act", "excused"), [("forfeited", 1), ("dropped", 1), ("replayed", 0), ("admitted", 0)]
)
async def test_a_forfeit_that_was_ruled_before_the_upgrade_is_no_no_show(club, act, excused):
    await upgrade(
        club,
        "night",
        f"""INSERT INTO rulings (event_id, act, first, second)
           SELECT event_id, '{act}', first, second FROM pairings WHERE number = 3""",
        "UPDATE pairings SET marks = '[[0,false,-10,true],[2,true,10,false]]' WHERE number = 3",
    )
    fifth_fields = "json_extract(marks, '$[0][4]'), json_extract(marks, '$[1][4]')"
    assert club.sql(f"SELECT {fifth_fields} FROM pairings WHERE number = 3") == [(excused, 0)]


@pytest.mark.parametrize(("salt", "winners"), [("salt", 1), ("NULL", None)])
async def test_an_old_event_in_which_no_game_was_started_loses_its_winner(club, salt, winners):
    await upgrade(club, "owed_podium", "DELETE FROM posts", f"UPDATE games SET salt = {salt}")
    assert club.sql("SELECT sum(won) FROM entrants") == [(winners,)]


async def test_an_old_nights_card_points_are_in_season_one(club):
    as_a_night = [
        "UPDATE events SET format = 'night'",
        "UPDATE entrants SET card_points = 7 - place",
    ]
    await upgrade(club, "owed_podium", "DELETE FROM posts", *as_a_night)
    for period in ("all", "month", "season"):
        found = await board(club.carol, by="card_points", period=period)
        assert found[0] == ("🥇", "Ada", "6") and [points for *_, points in found] == list("6544")
