"""More clicks at once than the bot can take."""

from cogs.answers import click_queue


async def test_a_click_behind_too_many_is_told_so_and_changes_nothing(club, monkeypatch):
    leader, _ = await club.to_the_play()
    hand, saved = leader.hand, club.moves_saved
    monkeypatch.setattr(click_queue, "MOST_WAITING", 2)
    looks = [(club.carol, club.table, "My hand")] * 2
    answers = await club.click_unseen(*looks, (leader, hand, hand.playable[0]))

    assert all(answer.acknowledged for answer in answers) and club.moves_saved == saved
    told = leader.sees()[-1]
    assert told.private and "too many clicks" in told.text
    await leader.press(hand.playable[0], hand)
    assert club.moves_saved == saved + 1
