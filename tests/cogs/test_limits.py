"""The longest names and the longest show. The fixture holds every request to Discord's limits."""

import pytest

from engine.cards import from_codes

LONGEST_NAMES = [("*" * 32, "@" * 32), ("👩‍👩‍👧‍👦" * 4, "𝕎" * 32)]


@pytest.fixture(params=LONGEST_NAMES, ids=["escaped", "astral"])
def wordy(request, club):
    club.alice, club.bob = (club.join(name, manager=True) for name in request.param)
    return club


@pytest.mark.parametrize(
    ("alice", "bob", "starter"),
    [
        ("7C 7D 8C 8D 6C 6D", "7H 7S 8H 8S 9C 9D", "6H"),
        ("4C 4D 6C 6D 5C 5D", "4H 4S 6H 6S 5H TC", "5S"),
        ("AC AD 7C 7D 6C 6D", "AH AS 7H 7S 6H 8C", "6S"),
    ],
)
async def test_the_longest_shows_are_one_message_each(wordy, stack, alice, bob, starter):
    stack(alice, bob, starter)
    await wordy.start(muggins=True, thread=False)
    for player, cards in ((wordy.alice, alice), (wordy.bob, bob)):
        await player.throw(*(str(card) for card in from_codes(cards)[4:]))
    await wordy.play_deal()
    [show] = [seen for seen in wordy.public() if seen.text.startswith("The show")]
    assert show.text.count(" = ") == 3 and "Fifteens" in show.text
    assert len(show.pictures) == 1


async def test_a_whole_game_and_every_command(wordy):
    alice, bob = wordy.alice, wordy.bob
    await wordy.start(length=61, pace="live")
    await wordy.move()
    await wordy.wait(120)
    await wordy.wait(480)
    await wordy.play_on()
    await wordy.start(thread=True)
    await alice.type("practice")
    answers = [await alice.press(label) for label in ("Hint", "Review", "Verify")]
    asked = {
        "hand": {},
        "resign": {},
        "count": {"cards": "5h 5c 5s jd"},
        "discard": {"cards": "th tc ts td jh jc", "crib": "theirs"},
        "rules": {},
        "help": {},
        "daily": {},
        "leaderboard": {"by": "best_hand"},
        "stats": {"versus": bob},
        "history": {},
        "cribbage-settings": {},
        "tournament": {},
        "forget-me": {},
        "preferences": {"auto": "forced"},
    }
    answers += [await alice.type(command, **options) for command, options in asked.items()]
    assert {*asked, "cribbage", "practice"} == set(alice.actor.available_commands(wordy.channel))
    assert not any("went wrong" in seen.text or "couldn't" in seen.text for seen in answers)
