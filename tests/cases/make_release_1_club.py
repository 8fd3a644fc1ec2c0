"""Makes release_1_club.json: a server as the first release left it, with a game at every stage.

It runs at commit 6da0f01 and no other. Copy it into a checkout of that commit, and there run

    python -m tests.cases.make_release_1_club FILE

The file holds the database, and the messages that carry one button of each of the 28 actions.
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from bot.games import challenges
from bot.render.controls import Action
from tests.cogs.club import open_club
from tests.cogs.hurry import no_real_waits


class Scene:
    def __init__(self, club):
        self.club = club
        self.members = {"Alice": club.alice, "Bob": club.bob, "Carol": club.carol}
        self.members["Mo"] = club.join("Mo", manager=True)
        self.kept = {}

    def join(self, *names):
        self.members |= {name: self.club.join(name) for name in names}
        return [self.members[name] for name in names]

    def keep(self, name, seen):
        """A copy, since the message may be edited later."""
        self.kept[name] = describe(seen)

    async def throw_both(self, first, second, **options):
        """Returns who leads, and who waits."""
        await self.club.start(first, second, **options)
        await self.club.move(first)
        await self.club.move(second)
        return (first, second) if first.hand.playable else (second, first)


def describe(seen):
    stored = seen.stored
    return json.loads(
        json.dumps(
            {
                "id": stored.id,
                "channel": stored.channel_id,
                "flags": stored.flags,
                "interaction": stored.interaction_metadata,
                # The pictures themselves are not kept.
                "components": [without_pictures(part) for part in stored.components],
            }
        )
    )


def without_pictures(part):
    inner = [each for each in part.get("components", []) if each["type"] != 12]
    return part | {"components": inner} if inner else part


async def open_newest(visitor, member):
    history = await visitor.type("history", member=member)
    [menu] = [part for part in history.parts if "options" in part]
    return await visitor.choose(menu["options"][0]["value"], history)


async def ended_games(scene):
    club, manager = scene.club, scene.members["Mo"]
    await club.start(length=61)
    await club.play_on()
    scene.keep("result", club.result)
    scene.keep("past game", await open_newest(manager, club.alice))
    scene.keep("void prompt", await manager.press("Void", await open_newest(manager, club.alice)))

    [vic, wes, zed] = scene.join("Vic", "Wes", "Zed")
    await club.quick_win(vic, wes)
    await manager.press("Void", await manager.press("Void", await open_newest(manager, vic)))
    await club.quick_win(wes, zed)
    await zed.press("Forget me", await zed.type("forget-me"))

    # Enough for a second page of the leaderboard, and of Carol's history.
    for winner in scene.join(*(f"Winner {letter}" for letter in "ABCDEFGHIJK")):
        await club.quick_win(winner, club.carol)
    scene.keep("leaderboard", await club.carol.type("leaderboard", by="wins"))
    scene.keep("history", await club.carol.type("history"))
    scene.keep("forget prompt", await club.carol.type("forget-me"))
    scene.keep("count", await club.carol.type("count", cards="5h 5c 5s jd 5d"))
    scene.keep("discard", await club.carol.type("discard", cards="5h 5c 6s jd qd kh", crib="mine"))
    scene.keep("rules", await club.carol.type("rules"))


async def overdue_game(scene):
    club = scene.club
    late, waiting = await scene.throw_both(*scene.join("Lou", "Kim"), pace="live")
    await club.wait(2 * 60)
    await club.wait(8 * 60)
    scene.keep("reminder", club.having("Take my turn")[-1])
    scene.keep("claim offer", club.having("Claim the win")[-1])
    return {"late": late, "claimant": waiting}


async def open_games(scene):
    club = scene.club
    [cy, di] = scene.join("Cy", "Di")
    scene.keep("challenge", await cy.type("cribbage", opponent=di, length=61))

    [ed, flo] = scene.join("Ed", "Flo")
    await club.start(ed, flo, length=61)
    scene.keep("discard table", club.having("My hand")[-1])
    scene.keep("six cards", ed.hand)
    for card in flo.hand.cards[:2]:
        await flo.press(card, flo.hand)
    scene.keep("two picked", flo.hand)

    [gus, hal] = scene.join("Gus", "Hal")
    leader, waiter = await scene.throw_both(gus, hal, length=61)
    scene.keep("lead", leader.hand)
    scene.keep("resign prompt", await waiter.type("resign"))
    await waiter.type("practice", level="easy", length=61)
    scene.keep("practice", waiter.hand)
    scene.keep("which hand", await waiter.type("hand"))
    scene.keep("which to resign", await waiter.type("resign"))

    counters = scene.join("Ida", "Jo")
    await club.start(*counters, muggins=True, length=61)
    while not (counter := next((each for each in counters if "Count" in each.hand.live), None)):
        await club.move(*counters)
    scene.keep("muggins", counter.hand)
    await counter.press("Count", counter.hand)
    modal = counter.last.modal

    await club.start(*scene.join("Pat", "Quin"), thread=True, length=61)
    scene.keep("thread table", club.having("My hand", club.channel.threads[0])[-1])
    return {"leader": leader, "waiter": waiter, "counter": counter}, modal


async def owed_posts(scene):
    """The bot is shut out while one game reaches its second deal, and another ends."""
    club = scene.club
    playing, ending = scene.join("Ray", "Sue"), scene.join("Tom", "Una")
    await scene.throw_both(*playing, length=61)
    await club.start(*ending)
    await club.permit(send_messages=False)
    while not any(len(each.hand.cards) == 6 for each in playing):
        await club.move(*playing)
    await ending[1].press("Resign", await ending[1].type("resign"))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        pragmas = [
            f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        return [*db.iterdump(), *pragmas]


async def make(folder):
    async with open_club(Path(folder, "cribbage.db")) as club:
        scene = Scene(club)
        await ended_games(scene)
        await scene.members["Mo"].type("cribbage-settings", pace="live")
        roles = await overdue_game(scene)
        more_roles, modal = await open_games(scene)
        await owed_posts(scene)

        [thread] = club.channel.threads
        tracked = {row[0] for row in club.sql("SELECT message_id FROM posts")} | {thread.id}
        public = [*club.public(), *club.public(thread)]
        messages = {seen.id: describe(seen) for seen in public if seen.id in tracked}
        messages |= {kept["id"]: kept for kept in scene.kept.values()}
        written = json.dumps([messages, modal])
        missing = [action for action in Action if f'"cb1:{action.value}' not in written]
        assert len(Action) == 28 and not missing, missing

        names = {member: name for name, member in scene.members.items()}
        await club.as_the_bot(club.env.bot.close())
        return {
            "now": club.env.now().timestamp(),
            "server": club.guild.id,
            "channel": club.channel.id,
            "thread": thread.id,
            "members": {name: member.id for name, member in scene.members.items()},
            "roles": {role: names[member] for role, member in (roles | more_roles).items()},
            "named": {name: kept["id"] for name, kept in scene.kept.items()},
            "modal": modal,
            "messages": [messages[each] for each in sorted(messages)],
            "database": dump(club.settings.database_path),
        }


def as_json(case):
    """A line for each message and each statement."""

    def entry(value):
        if isinstance(value, list):
            return "[\n  " + ",\n  ".join(map(entry, value)) + "\n ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f' "{key}": {entry(value)}' for key, value in case.items()) + "\n}\n"


if __name__ == "__main__":
    chance = random.Random(2026)  # not the tests' own seed, or their games' ids would clash
    seeded = SimpleNamespace(randbits=chance.getrandbits, token_bytes=chance.randbytes)
    with (
        tempfile.TemporaryDirectory() as scratch,
        no_real_waits(),
        patch.object(challenges, "secrets", seeded),
    ):
        Path(sys.argv[1]).write_text(as_json(asyncio.run(make(scratch))), encoding="utf-8")
