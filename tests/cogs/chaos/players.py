"""Plays as a person would, from what is on their screen and the calls that reach them.

A player never reads the database. They answer a call within 30 seconds, and press again within 30
if a click fails, until the moment when they go for good.
"""

import asyncio
import math
import random
import re

from tests.cogs.chaos.clicks import Answer, Clicks
from tests.cogs.chaos.replay import choice, count
from tests.cogs.chaos.screens import ids_in

# Seconds for which a player goes on watching the screen after a click or a call.
ACTIVE_FOR = 150
# The first words of the buttons that a call asks for.
ASKED_FOR = ("Ready", "Accept", "Take my turn", "Claim", "Keep this game")
# The share of games that a player resigns, and of results at which they ask for a rematch.
RESIGNS = 0.15
REMATCHES = 0.1
_WARNING = "`/hand` in another channel"
_PICKED = 3  # a button's style


class Player:
    def __init__(self, world, name, *, manager=False):
        self.world = world
        self.name = name
        visitor = world.club.join(name, manager=manager)
        self.id = visitor.id
        self.member = visitor.actor
        world.env.backend.users[self.id].global_name = name  # which is their name outside servers
        self.dm_id = visitor.dm.channel.id
        self.clicks = Clicks(world, name, self.member)
        self.chance = random.Random(f"{name} {world.seed}")
        self.clicks_left = world.scenario.goes_after.get(name, math.inf)
        self.gone = False
        self.forgotten = False
        # The games that they tried to resign, and those for which they pressed Ready.
        self.resigned = set()
        self.came_to = set()
        self._active_until = 0
        self._looking_at = None
        # By game and channel, the hand that last changed.
        self._hands = {}
        # The posts that they are about to act on, and the games whose hands have had a warning.
        self._attending = set()
        self._warned_of = set()
        # They keep a game from being called off only once, or it might never end.
        self._kept = set()
        self._last_move = None
        self._wants_rematch = True

    def __repr__(self):
        return self.name

    def notice(self, post, new):
        """Act on a message that has just been posted or edited, if they would see it."""
        if self.gone or post.reader not in (None, self.id):
            return
        world = self.world
        if post.is_hand:
            self._hands[post.game, post.channel_id] = post
            if _WARNING in post.seen.text and post.game not in self._warned_of:
                self._warned_of.add(post.game)
                world.spawn(self._heed_warning(post.game, post.channel_id))
        if new and post.calls(self.id):
            world.journal.counts["played: calls"] += 1
            self._attend(post)
        elif world.now < self._active_until:
            in_view = new and post.channel_id == self._looking_at and self._names_me(post)
            if post.is_hand or in_view:
                self._attend(post, called=False)

    async def type(self, channel_id, command, **options):
        """Use a command in a channel, or in the spare one if that is gone, and watch there."""
        if channel_id not in self.world.env.backend.channels:
            channel_id = self.world.spare.id
        self._look_at(channel_id)
        return await self.clicks.type(channel_id, command, **options)

    async def insist(self, act):
        """Await `act()` until its answer is not a failure, or they have gone. Return the answer."""
        while not self.gone:
            answer = await act()
            if not answer.failed:
                return answer
            await self.pause(retrying=True)
        return Answer()

    async def pause(self, *, retrying=False):
        """Take as long as a prompt person might. A failed click has already taken 3 seconds."""
        longest = 26 if retrying or self.chance.random() < 0.1 else 5
        await asyncio.sleep(self.chance.uniform(15 if retrying else 0.5, longest))

    async def find_hand(self, channel_id):
        """Type /hand, and go on to each game that it offers."""
        await self.pause()
        answer = await self.insist(lambda: self.type(channel_id, "hand"))
        if "Which game?" in answer.text:
            for label in answer.posts[0].seen.live:
                await self._insist_on(answer.posts[0], label)
        elif post := answer.having("Ready"):
            await self._insist_on(post, "Ready")

    def _attend(self, post, *, called=True):
        if post not in self._attending:
            self._attending.add(post)
            self.world.spawn(self._act_on(post, called))

    async def _act_on(self, post, called):
        try:
            await self.pause()
            if called:
                self._look_at(post.channel_id)
            while not self.gone and (label := self._wanted(post, called)):
                seen = post.seen
                answer = await self._do(post, label)
                if not answer.failed and (post.seen is seen or not post.is_hand):
                    break
                await self.pause(retrying=answer.failed)
        finally:
            self._attending.remove(post)
        if called and not post.is_hand:
            self._look_for_tables(post.channel_id)

    def _look_at(self, channel_id):
        self._looking_at = channel_id
        self._active_until = self.world.now + ACTIVE_FOR

    def _look_for_tables(self, channel_id):
        """Look at their own live tables in a channel, as someone does who was called to it."""
        for post in self.world.screens.posts.values():
            is_table = post.public and "My hand" in post.seen.live
            if is_table and post.channel_id == channel_id and self._wanted(post, called=False):
                self._attend(post, called=False)

    def _names_me(self, post):
        return self.name in post.seen.text

    def _wanted(self, post, called):
        """Return the label of the button that they would press on a message, or None."""
        seen = post.seen
        if not self.world.screens.can_press(post):
            return None
        if post.is_hand:
            return self._next_move(seen)
        if called and (label := next(filter(None, map(seen.label, ASKED_FOR)), None)):
            return None if label.startswith("Keep") and post.game in self._kept else label
        if "My hand" in seen.live and self._names_me(post) and not self._has_hand_for(post):
            return "My hand"
        if "Rematch" in seen.live and self._names_me(post) and self._wants_rematch:
            self._wants_rematch = False
            return "Rematch" if self.chance.random() < REMATCHES else None
        return None

    def _has_hand_for(self, table):
        hands = [self._hands.get((table.game, place)) for place in (table.channel_id, self.dm_id)]
        return any(
            hand and hand.is_hand and _deal_of(hand.seen) >= _deal_of(table.seen) for hand in hands
        )

    async def _heed_warning(self, game, channel_id):
        """Type /hand elsewhere if their hand goes on saying that the bot cannot post here."""
        await asyncio.sleep(25)
        if _WARNING in self._hands[game, channel_id].seen.text:
            await self.find_hand(self.world.spare.id)
        else:
            self._warned_of.remove(game)

    def _next_move(self, hand):
        seed = self.world.seed
        if "Count" in hand.live:
            return "Count"
        if not hand.playable:
            return None
        if len(hand.cards) <= 4:
            return choice(seed, _deal_of(hand), hand.playable, 1)[0]
        chosen = choice(seed, _deal_of(hand), hand.cards, len(hand.cards) - 4)
        to_pick = [card for card in chosen if hand.buttons[card]["style"] != _PICKED]
        return to_pick[0] if to_pick else hand.label("Throw")

    async def _do(self, post, label):
        """Press a button, with whatever goes with it."""
        seen = post.seen
        if post.is_hand and self._gives_up(post):
            await self._resign(post)
            return Answer()
        # Nobody can click in a locked thread, even on an old screen.
        in_reach = self._last_move and not self.world.screens.is_locked(
            self._last_move[0].channel_id
        )
        if in_reach and self.world.network.strikes(0.04):
            self.world.journal.fault("old or double click")
            self.world.spawn(self.clicks.press(*self._last_move))
        if post.is_hand or label in ("Ready", "Accept"):
            self._last_move = post, label, seen
        answer = await self._press(post, label)
        if label.startswith("Keep") and not answer.failed:
            self._kept.add(post.game)
            if kept := answer.having("My hand"):
                await self._insist_on(kept, "My hand")
        if answer.form and self.world.screens.can_press(post):
            points = count(self.world.seed, _deal_of(seen), "Count your crib" in seen.text)
            answer = await self.clicks.submit(post, answer.form, str(points))
        return answer

    def _gives_up(self, hand):
        chance = random.Random(f"{self.name} {hand.game}")
        if hand.game in self.resigned or chance.random() > RESIGNS:
            return False
        return _deal_of(hand.seen) == chance.randint(1, 3)

    async def _resign(self, hand):
        """Try once to resign. If that fails, they play on."""
        self.resigned.add(hand.game)
        answer = await self.type(hand.channel_id, "resign")
        for _ in ("Which game?", "Are you sure?"):
            for post in answer.posts:
                for label, button in post.seen.buttons.items():
                    if ids_in(button["custom_id"])[0] == hand.game:
                        answer = await self._press(post, label)
                        break

    async def _insist_on(self, post, label):
        seen = post.seen
        while self.world.screens.can_press(post) and not self.gone:
            if not (await self._press(post, label, seen)).failed:
                return
            await self.pause(retrying=True)

    async def _press(self, post, label, seen=None):
        self._look_at(post.channel_id)
        if label == "Ready":
            self.came_to.add(post.game)
        if label.startswith(("Claim", "Keep", "Rematch")):
            self.world.journal.counts[f"played: presses of {label.split()[0]}"] += 1
        self.clicks_left -= 1
        if self.clicks_left == 0:
            self._go()
        return await self.clicks.press(post, label, seen)

    def _go(self):
        self.gone = True
        self.world.journal.note(f"{self.name} GOES for good")
        self.world.journal.counts["played: players who went"] += 1
        if self.name == self.world.scenario.forgets:
            self.forgotten = True
            self.world.spawn(self._be_forgotten(), awaited=True)

    async def _be_forgotten(self):
        answer = Answer()
        while "Done" not in answer.text:
            await self.pause(retrying=True)
            asked = await self.clicks.type(self.world.spare.id, "forget-me")
            if post := asked.having("Forget me"):
                answer = await self.clicks.press(post, "Forget me")
        self.world.journal.counts["played: /forget-me"] += 1


def _deal_of(seen):
    return int(re.search(r"Deal (\d+) ·", seen.text)[1])
