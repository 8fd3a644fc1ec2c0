"""Makes release_2.json: a server as the second release left it, and clicks that it then answered.

It is run once, at the commit that adds the file:

    python -m tests.cases.make_release_2 FILE

The clicks cover every action that this release added, and each one that gained a field.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from bot.render.club.past_events import EventsPage
from tests.cases.recording import record
from tests.cogs.club import open_club
from tests.cogs.hall import Hall
from tests.cogs.hurry import no_real_waits

MEMBERS = ["Dave", "Erin", "Fay", "Gil", "Hal", "Mo", "Nell"]


async def set_the_scene(club, who, hall):
    await club.start(length=61)
    await club.play_on()
    await club.alice.type("daily")
    await club.bob.type("discard", cards="5 5 6 j q k", crib="mine", my_score=110, their_score=99)
    await club.carol.type("cribbage", players=4)
    await club.start(who["Dave"], who["Erin"], best_of=3, thread=False)
    await who["Erin"].press("Resign", await who["Erin"].type("resign"))
    await who["Fay"].type("preferences", hand="dm")
    lobby = await who["Fay"].type("cribbage", players=3, thread=False)
    for name in ("Gil", "Hal"):
        await who[name].press("Join", lobby)
    await club.move(who["Gil"])
    await club.permit(create_public_threads=False)
    await hall.start(games=3)
    await hall.quick(hall.called(hall.players[0])[0])
    await who["Mo"].type("tournament", format="knockout", name="The cup")
    await club.wait(130)


async def click_everything(club, who, hall):
    def posted(label, word):
        return next(seen for seen in club.having(label) if word in seen.text)

    [playing] = hall.called(hall.players[3])
    alice, bob, olga = club.alice, club.bob, hall.organiser
    await alice.press("Review", posted("Review", "Alice"))
    page = await alice.press("Next", await alice.press("Replay"))
    await alice.choose("0", page)
    daily = next(seen for seen in alice.sees() if "Daily" in seen.text)
    for card in daily.cards[:2]:
        daily = await alice.press(card, daily)
    await alice.press("Share", await alice.press(daily.label("Throw"), daily))
    await bob.press("Share")
    await bob.press("Join as partner")
    await club.carol.press("Add computer")
    await who["Dave"].press("Ready", posted("Ready", "Dave"))
    await who["Gil"].press("Refresh")
    await club.move(who["Fay"].dm)
    await who["Hal"].press("Play by DM")
    await who["Gil"].press("Resign", await who["Gil"].type("resign"))

    cup = posted("Start", "The cup")
    for player in (alice, bob, club.carol, who["Nell"]):
        await player.press("Join", cup)
    await who["Nell"].press("Leave", cup)
    await who["Mo"].press("Start", cup)

    ada, ben, _, dev = hall.players
    standings = posted("My card", "Club night")
    await ada.press("Standings", posted("Standings", "Club night"))

    async def manage(*people):
        panel = await olga.press("Manage", standings)
        for person in people:
            panel = await hall.choose(panel, hall.names[person.id])
        return panel

    panel = await manage()
    [menu] = [part for part in panel.parts if part["type"] == 5]
    await olga.press("Admit", await hall.select(panel, menu, who["Nell"].actor))
    first, second = (hall.people[each.id] for each in playing.players)
    await olga.press("Both forfeit", await manage(first, second))
    await olga.press("Replay", await manage(first, second))
    await olga.press("Drop", await manage(dev))
    await ben.press("Drop out", await ben.press("Drop out", await ben.press("My card", standings)))
    await olga.press("End now", await olga.press("End now", await manage()))

    history = await ada.type("history")
    menu = [part for part in history.parts if "options" in part][-1]
    await ada.actor.select(
        history.message, [menu["options"][0]["value"]], custom_id=menu["custom_id"]
    )
    # It takes dozens of events to earn this button.
    history.stored.components.append(
        {
            "type": 1,
            "components": [
                {
                    "type": 2,
                    "style": 2,
                    "label": "Older events",
                    "custom_id": EventsPage(1, 1).custom_id,
                }
            ],
        }
    )
    await ada.press("Older events")
    await ada.choose("year", await ada.type("leaderboard"))


async def make(folder):
    async with open_club(Path(folder, "cribbage.db")) as club:
        who = {name: club.join(name, manager=name == "Mo") for name in MEMBERS}
        hall = Hall(club, 4)
        hall.people |= {each.id: each for each in who.values()}
        await set_the_scene(club, who, hall)
        who |= {"Alice": club.alice, "Bob": club.bob, "Carol": club.carol}
        who |= {hall.names[each.id]: each for each in (hall.organiser, *hall.players)}
        return await record(club, who, click_everything(club, who, hall))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, no_real_waits():
        Path(sys.argv[1]).write_text(asyncio.run(make(scratch)), encoding="utf-8")
