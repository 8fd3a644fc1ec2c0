"""An evening at the club, played for the screenshots. It shows every state of a game for two."""

import random
from collections.abc import AsyncIterator
from unittest.mock import patch

from simcord import Env

from engine.cards import Cards, from_codes
from engine.shuffle import deck_for_deal
from scripts.simulator import Regulars, Visitor

# A moment to photograph: the picture's name, and whose screen it shows.
Scene = tuple[str, Visitor]


class Evening(Regulars):
    """Alice, Bob and Carol play from stacked decks, and try the commands."""

    def __init__(self, env: Env) -> None:
        self._env = env
        guild = env.create_guild("The Cribbage Club")
        channel = guild.create_text_channel("games")
        alice, bob, carol = (
            Visitor(env, guild.add_member(env.create_user(name)), channel)
            for name in ("Alice", "Bob", "Carol")
        )
        super().__init__(alice, bob, carol, random.Random(5))
        # What each deck starts with: the challenger's cards, the opponent's, and the starter.
        self._top_cards: Cards = ()
        self._deals_made = 0

    @property
    def deals_made(self) -> int:
        """The number of deals so far, in all of the evening's games."""
        return self._deals_made

    async def scenes(self) -> AsyncIterator[Scene]:
        """Play it all, and yield at each moment that is to be photographed."""
        with (
            patch("bot.games.moves.deck_for_deal", self._stacked_deck),
            patch("bot.games.creation.secrets.token_bytes", self.chance.randbytes),
        ):
            for act in (self._game, self._club, self._muggins, self._coach, self._refusals):
                async for scene in act():
                    yield scene

    def _stacked_deck(self, seed: bytes, salt: int, number: int) -> Cards:
        """Return the deck that the bot would deal from, with the chosen cards moved to its top."""
        self._deals_made += 1
        rest = (card for card in deck_for_deal(seed, salt, number) if card not in self._top_cards)
        return (*self._top_cards, *rest)

    async def _make_moves(self, count: int) -> None:
        for _ in range(count):
            await self.move()

    async def _game(self) -> AsyncIterator[Scene]:
        """Play one whole game, from the challenge to its review."""
        alice, bob = self.alice, self.bob
        await alice.type("cribbage", opponent=bob)
        yield "challenge", bob
        await bob.press("Accept")
        yield "start", alice
        while self.deals_made < 4 or (bob.hand and "Throw two to your crib" in bob.hand.buttons):
            await self.play_deal()  # until Bob deals the next
        self._top_cards = from_codes("4C 6D 6S KS 2H 9H 5H 6H 7C QD AC 8D 5D")
        await self.play_deal()
        await alice.press("2♥")
        await alice.press("9♥")
        yield "discard", alice
        await alice.throw()
        yield "waiting", alice
        await bob.throw("A♣", "8♦")
        await self.lay("K♠ 5♥ 4♣ 6♥")
        yield "play", alice
        await self.lay("6♦")
        yield "thirty-one", bob
        await self._env.advance_time(140)
        yield "reminder", bob
        self._top_cards = from_codes("5C 5D 5H JS 2C 8C KC 9S QH 2S 7D TD 5S")
        await self.lay("Q♦")  # the last two cards lay themselves
        yield "show", self.carol
        await alice.throw("2♣", "8♣")
        await bob.throw("7♦", "2♠")
        await self.lay("K♣ J♠ 9♠")
        yield "go", alice
        self._top_cards = ()
        await self._make_moves(5)
        yield "twenty-nine", self.carol
        await self.play_on()
        yield "result", self.carol
        await alice.press("Review")
        yield "review", alice

    async def _club(self) -> AsyncIterator[Scene]:
        """Add a few results, and look at the records."""
        alice, bob, carol = self.alice, self.bob, self.carol
        for winner, loser in ((carol, alice), (alice, bob), (carol, bob), (alice, carol)):
            await self.quick_win(winner, loser)
        await bob.press("Verify")
        yield "verify", bob
        await alice.type("leaderboard")
        yield "leaderboard", alice
        await alice.type("stats")
        yield "stats", alice
        await alice.type("history")
        yield "history", alice

    async def _muggins(self) -> AsyncIterator[Scene]:
        """Play a deal with muggins and resign, and then play a game that ends in a skunk."""
        alice, bob = self.alice, self.bob
        self._top_cards = from_codes("5C 5D 5H JS AC 3D KC 9S QH 2D 7D 4H 6S")
        await self.start(muggins=True)
        await alice.throw("A♣", "3♦")
        await bob.throw("7♦", "4♥")
        await self._make_moves(8)
        yield "muggins", alice
        await bob.type("resign")
        yield "resign", bob
        await bob.press("Resign")
        self._top_cards = from_codes("5C 5D 5H JS 2C 8C KC 9S 3H 7S 4D AD 5S")
        await self.start(length=61)
        while alice.hand:
            await alice.throw("2♣", "8♣")
            await bob.throw("4♦", "A♦")
            await self._make_moves(6)
        yield "skunk", bob

    async def _coach(self) -> AsyncIterator[Scene]:
        """Practise with a hint, and use the commands that teach."""
        carol = self.carol
        self._top_cards = from_codes("2C 4D 6S TH QC KH 5H 6H 7C QD AC 8D 8S")
        await carol.type("practice", level="expert")
        await carol.press("Hint")
        yield "hint", carol
        await carol.throw("Q♣", "K♥")
        for _ in range(4):
            await self.move(carol)
        yield "zero", self.bob
        await carol.type("count", cards="5h 6c 7s 7d 8h")
        yield "count", carol
        await carol.type("discard", cards="5h 5c 6s jd qd kh", crib="theirs")
        yield "discards", carol
        await carol.type("rules")
        yield "rules", carol

    async def _refusals(self) -> AsyncIterator[Scene]:
        """Make the usual mistakes, to show what the bot says to each."""
        alice = self.alice
        await alice.type("cribbage", opponent=alice)
        await alice.press("My hand")
        await alice.type("hand")
        await alice.type("count", cards="5h 5h 5s jd 5d")
        yield "refusals", alice
        await self.bob.type("cribbage", opponent=alice)
        await alice.press("Withdraw")
        await alice.type("cribbage", opponent=self.bob)
        await alice.type("forget-me")
        yield "more-refusals", alice
