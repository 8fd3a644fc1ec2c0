"""Makes release_3.json: a server as the third release left it, and clicks that it then answered.

It is run once, at the commit that adds the file:

    python -m tests.cases.make_release_3 FILE

The clicks cover every action that this release added, and each one that gained a field.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from bot.model.pace import DAY
from tests.cases.recording import record
from tests.cogs.books import new_season, open_game
from tests.cogs.club import open_club
from tests.cogs.hurry import no_real_waits
from tests.cogs.league import League

MEMBERS = ["Dave", "Erin", "Fay", "Gil", "Hal", "Mo", "Nell"]


async def set_the_scene(club, who, league):
    """Two seasons, a seeded knockout, a relaxed night, a series, and turns of every kind."""
    await club.permit(create_public_threads=False)
    await who["Fay"].type("preferences", hand="dm")
    await club.start(who["Fay"], who["Gil"])
    await league.start(name="Opening night")
    await league.finish()
    await club.wait(12 * DAY)
    await league.start(name="The cup", format="knockout", pace="relaxed")
    await new_season(who["Mo"])
    await club.quick_win(who["Dave"], who["Erin"], best_of=3)
    await club.quick_win(who["Hal"], who["Nell"], best_of=3)
    await club.start()
    sheet = await who["Mo"].type("tournament", name="The league", pace="relaxed")
    for player in league.players:
        await player.press("Join", sheet)
    await who["Mo"].press("Start", sheet)
    await league.found(name="Fridays", role=club.guild.create_role("Peggers", mentionable=True))
    await league.join()
    await who["Nell"].type("tournament", name="Sundays", starts="sun 3pm", repeat="weekly")


async def click_everything(club, who, league):
    def posted(label, word):
        return next(seen for seen in club.having(label) if word in seen.text)

    async def manage(event, *names):
        page = await mo.press("Manage", posted("Manage", event))
        for name in names:
            page = await league.choose(page, name)
        return page

    mo = league.organiser = who["Mo"]
    ada, ben, *_ = league.players
    await who["Gil"].press("Keep this game")
    await who["Erin"].press("Concede", await who["Erin"].type("resign"))
    await club.alice.resign()
    await club.bob.press(
        "Back", await club.bob.press("What's stored about you", await club.bob.type("help"))
    )
    await mo.press("Test this channel", await mo.type("cribbage-settings"))
    await mo.press("Reset", await mo.type("cribbage-settings"))
    await ada.press(
        "Download", await ada.type("leaderboard", by="card_points", period="last_season")
    )
    await ada.press("Download", posted("Download", "The cup"))
    await mo.press("Void", await mo.press("Void", await open_game(mo, ada)))

    await ada.press("Ready", await ada.press("My card", posted("My card", "The league")))
    [called] = [each for each in league.called(ada) if "The league" in each.post.text]
    pair = [league.names[player.id] for player in called.players]
    await mo.press("Give 3 days more", await manage("The league", *pair))
    await mo.press("Both forfeit", await manage("The league", *pair))
    await mo.press("Replay", await manage("The league", *pair))
    panel = await manage("The league")
    [menu] = [part for part in panel.parts if part["type"] == 5]
    await mo.press("Admit", await league.select(panel, menu, who["Nell"].actor))
    await league.confirm("Drop", await manage("The league", "Dev"))
    card = await ben.press("My card", posted("My card", "The league"))
    await ben.press("Drop out", await ben.press("Drop out", card))
    await league.confirm("End now", await manage("The league"))

    await league.confirm("Skip this week", await manage("Fridays"))
    await league.confirm("Stop the series", await manage("Sundays"))
    await new_season(mo)


async def make(folder):
    async with open_club(Path(folder, "cribbage.db")) as club:
        who = {name: club.join(name, manager=name == "Mo") for name in MEMBERS}
        league = League(club, 4)
        league.manager = who["Mo"]
        league.people |= {each.id: each for each in who.values()}
        league.names |= {each.id: name for name, each in who.items()}
        await set_the_scene(club, who, league)
        who |= {"Alice": club.alice, "Bob": club.bob, "Carol": club.carol}
        who |= {league.names[each.id]: each for each in (league.organiser, *league.players)}
        return await record(club, who, click_everything(club, who, league))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, no_real_waits():
        Path(sys.argv[1]).write_text(asyncio.run(make(scratch)), encoding="utf-8")
