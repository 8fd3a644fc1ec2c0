"""Many matches at once, clicking at a set rate or as fast as the bot answers."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable, Iterable

from tqdm import tqdm

from benchmarks.standin.players import Club, Match
from benchmarks.standin.world import Interaction

_AT_ONCE = 20
# How many matches are tried for one click. With no bound, a bot that is behind slows this process.
_LOOKS = 50
_STALLED_AFTER = 30


class Crowd:
    """A match that ends is replaced in its channel, so the number of open games holds."""

    def __init__(self, club: Club, matches: Iterable[Match]) -> None:
        self.club = club
        self.matches = deque(matches)
        club.chance.shuffle(self.matches)
        self.finished = 0

    def click(self, wanted: Callable[[Match], bool] = lambda _: True) -> Interaction | None:
        """The next match in turn that has something to press presses it."""
        for _ in range(min(len(self.matches), _LOOKS)):
            match = self.matches.popleft()
            if match.result:
                self.finished += 1
                match = self.club.match(match.channel, **match.options)
            self.matches.append(match)
            if wanted(match) and (click := match.act()):
                return click
        return None

    async def play_to(self, depth: Callable[[Match], int], title: str) -> None:
        """Play each match until it has had so many more clicks, or has ended."""
        goals = {match: match.clicks + depth(match) for match in self.matches}

        def behind(match: Match) -> bool:
            return match.clicks < goals.get(match, 0) and not match.result

        await self._rush(title, lambda: sum(not behind(each) for each in goals), len(goals), behind)

    async def wake_up(self) -> None:
        """A restart loses the tokens through which hands are edited. Each player fetches theirs."""
        clicks = [(match, user) for match in self.matches for user in match.users]
        pending: set[asyncio.Future[None]] = set()
        for match, user in tqdm(clicks, "Fetching hands", leave=False, disable=None):
            if click := match.fetch(user):
                pending.add(click.over)
            if len(pending) >= _AT_ONCE:
                _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        await asyncio.gather(*pending)

    async def play_for(self, seconds: int, title: str) -> list[Interaction]:
        start = time.monotonic()
        return await self._rush(
            title, lambda: int(time.monotonic() - start), seconds, lambda _: True
        )

    async def play_out(self, games: int, title: str) -> list[Interaction]:
        before = self.finished
        return await self._rush(title, lambda: self.finished - before, games, lambda _: True)

    async def _rush(
        self, title: str, done: Callable[[], int], total: int, wanted: Callable[[Match], bool]
    ) -> list[Interaction]:
        """Up to twenty clicks are under way at a time."""
        clicks: list[Interaction] = []
        pending: set[asyncio.Future[None]] = set()
        discord, start = self.club.discord, time.monotonic()
        with tqdm(total=total, desc=title, leave=False, disable=None) as bar:
            while (so_far := done()) < total:
                bar.update(so_far - bar.n)
                if time.monotonic() - max(start, discord.last_served) > _STALLED_AFTER:
                    raise TimeoutError(f"{title}: the bot has stopped answering")
                look_again = time.monotonic() + 0.2
                while time.monotonic() < look_again:
                    while len(pending) < _AT_ONCE and (click := self.click(wanted)):
                        clicks.append(click)
                        pending.add(click.over)
                    if not pending:
                        await asyncio.sleep(0.01)
                        continue
                    _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        await asyncio.gather(*pending)
        return clicks


async def at_rate(
    click: Callable[[], Interaction | None], rate: float, seconds: float, title: str
) -> list[Interaction]:
    """Click at random moments, whether or not the bot keeps up. Every run has the same moments."""
    chance, clicks = random.Random(0), []
    moments = sorted(chance.uniform(0, seconds) for _ in range(round(rate * seconds)))
    start = time.monotonic()
    for moment in tqdm(moments, title, leave=False, disable=None):
        await asyncio.sleep(start + moment - time.monotonic())
        if made := click():
            clicks.append(made)
    await asyncio.gather(*(made.over for made in clicks))
    return clicks
