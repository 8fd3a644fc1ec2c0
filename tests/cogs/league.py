"""A weekly series in SimCord, whose members join each sheet and read its start."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.model.pace import MINUTE
from tests.cogs.hall import Hall


class League(Hall):
    def __init__(self, club, players, zone="Europe/London"):
        super().__init__(club, players)
        self.zone = ZoneInfo(zone)

    async def found(self, **options):
        """A manager sets the zone, and the organiser types the one command. Returns its answer."""
        await self.manager.type("cribbage-settings", timezone=self.zone.key)
        options = {"length": 61, "starts": "fri 19:30", "repeat": "weekly", **options}
        given = {name: value for name, value in options.items() if value is not None}
        return await self.organiser.type("tournament", **given)

    @property
    def sheets(self):
        return self.club.having("Join", self.channel)

    @property
    def sheet(self):
        [sheet] = self.sheets
        return sheet

    @property
    def starts_at(self):
        return int(re.search(r"<t:(\d+):F>", self.sheet.text)[1])

    @property
    def local_start(self):
        return f"{datetime.fromtimestamp(self.starts_at, self.zone):%a %d %b %H:%M}"

    @property
    def standings(self):
        return self.club.having("My card", self.channel)[-1]

    async def wait_until(self, when):
        if isinstance(when, str):
            when = datetime.fromisoformat(when).replace(tzinfo=self.zone).timestamp()
        await self.club.wait(when - self.env.now().timestamp())

    async def join(self, *players):
        for player in players or self.players:
            await player.press("Join", self.sheet)

    async def wait_for_the_start(self):
        starts_at = self.starts_at
        await self.wait_until(starts_at - 15 * MINUTE)
        await self.wait_until(starts_at)

    async def play_a_week(self):
        await self.join()
        await self.wait_for_the_start()
        await self.finish()
