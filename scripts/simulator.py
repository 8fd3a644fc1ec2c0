"""Simulated members, who read and click in SimCord, the Discord simulator, as people would.

The tests and the screenshots both use them.
"""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import discord
from simcord import ChannelHandle, Env, InteractionResult, MemberActor, UserHandle
from simcord.backend.models import Message, Overwrite
from simcord.components import walk_components
from simcord.enums import OverwriteType
from simcord.results import to_discord_message

_CARD = re.compile("(?:10|[2-9AJQK])[♣♦♥♠]")
_EMOJI = re.compile(r"<:card_(\w)(\w):\d+>")
_SILENT = discord.MessageFlags(suppress_notifications=True).value
_BUTTON = discord.ComponentType.button.value
_SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))


def plain(text: str) -> str:
    """Return text as it would be read aloud: each card by its rank and sign, and nothing bold."""
    text = _EMOJI.sub(lambda card: card[1].replace("T", "10") + _SIGNS[card[2]], text)
    return re.sub("\ufe0e|\u200b|\\*\\*", "", text)


class Seen:
    """A message as it was when it was looked at: its text, its buttons and whom it pinged."""

    def __init__(self, env: Env, stored: Message) -> None:
        self._env = env
        self.stored = stored
        self.id = stored.id
        self.private = stored.is_ephemeral
        # What a locked phone shows of it, if it makes a sound at all.
        self.silent = bool(stored.flags & _SILENT)
        self.lock_screen = plain(stored.content or "")
        self.pinged = list(stored.mention_user_ids)
        self.pinged_roles = [] if self.silent else list(stored.mention_role_ids)
        self.parts: list[dict[str, Any]] = list(walk_components(self.stored.components))
        self.raw = stored.content or "\n".join(p["content"] for p in self.parts if "content" in p)
        self.text = plain(self.raw)
        buttons = [part for part in self.parts if part["type"] == _BUTTON]
        self.buttons = {plain(button["label"]): button for button in buttons}
        self.live = [label for label, button in self.buttons.items() if not button.get("disabled")]
        self.cards = [label for label in self.buttons if _CARD.fullmatch(label)]
        self.playable = [card for card in self.cards if card in self.live]
        self.pictures = [item for part in self.parts for item in part.get("items", [])]

    @property
    def message(self) -> discord.Message:
        """The same message as discord.py's object, which SimCord needs for a click."""
        return to_discord_message(self._env, self.stored)

    def label(self, start: str) -> str | None:
        """Return the label of the first enabled button that starts with these words, if any."""
        return next((label for label in self.live if label.startswith(start)), None)

    def __repr__(self) -> str:
        return f"<{self.text!r} {self.live}>"


def newest_first(
    env: Env, channel: ChannelHandle, viewer: int | None = None, *, private: bool = False
) -> Iterator[Seen]:
    """Yield the messages in a channel that one member can see, or that everyone can.

    With `private`, yield only that member's own. SimCord's `history` would parse every message.
    """
    for _, stored in sorted(env.backend.messages[channel.id].items(), reverse=True):
        if stored.visible_to(viewer) and (stored.is_ephemeral or not private):
            yield Seen(env, stored)


class Visitor:
    """One person, looking at one channel or at their DM with the bot.

    Each action returns the message that answered it, if there is one.
    """

    def __init__(self, env: Env, actor: MemberActor | UserHandle, channel: ChannelHandle) -> None:
        self.env = env
        self.actor = actor
        self.id = actor.id
        self.channel = channel
        self.last: InteractionResult | None = None

    @property
    def dm(self) -> "Visitor":
        """The same person, in their DM with the bot."""
        user = self.actor.user if isinstance(self.actor, MemberActor) else self.actor
        return Visitor(self.env, user, user.dm_channel)

    @property
    def in_dm(self) -> bool:
        """Whether they are looking at their DM with the bot."""
        return isinstance(self.actor, UserHandle)

    def sees(self) -> list[Seen]:
        """Return every message that they can see here, oldest first."""
        return list(newest_first(self.env, self.channel, self.id))[::-1]

    def find(self, label: str) -> Seen | None:
        """Return the newest message on which the button with this label can be pressed."""
        screen = newest_first(self.env, self.channel, self.id)
        return next((seen for seen in screen if label in seen.live), None)

    @property
    def hand(self) -> Seen | None:
        """The newest message that shows their cards, or asks them to count their hand."""
        screen = newest_first(self.env, self.channel, self.id, private=not self.in_dm)
        return next((seen for seen in screen if seen.cards or "Count" in seen.buttons), None)

    async def type(self, command: str, **options: Any) -> Seen | None:
        """Use a slash command. An option that names a member takes a `Visitor`."""
        given = {name: getattr(value, "actor", value) for name, value in options.items()}
        if isinstance(self.actor, UserHandle):
            return self._answer(await self.actor.slash(command, **given))
        return self._answer(await self.actor.slash(self.channel, command, **given))

    async def press(self, label: str, on: Seen | None = None) -> Seen | None:
        """Press a button on the given message, or on the newest message that has it."""
        on = on or self.find(label)
        assert on, f"there is no {label} to press"
        custom_id = on.buttons[label]["custom_id"]
        return self._answer(await self.actor.click(on.message, custom_id=custom_id))

    async def choose(self, value: str, on: Seen, menu: str | None = None) -> Seen | None:
        """Choose a value in a menu. `menu` is its custom_id, for a message that has several."""
        return self._answer(await self.actor.select(on.message, [value], custom_id=menu))

    async def declare(self, typed: str) -> Seen | None:
        """Press Count in a game with muggins, and send the form with this typed in it."""
        await self.press("Count", self.hand)
        assert self.last
        return self._answer(await self.actor.submit_modal(self.last, {"points": typed}))

    async def throw(self, *cards: str) -> None:
        """Tap these cards in their hand, and then press Throw."""
        for card in cards:
            await self.press(card, self.hand)
        hand = self.hand
        assert hand
        await self.press(hand.label("Throw") or "Throw", hand)

    async def resign(self) -> None:
        """Type /resign, and confirm it."""
        await self.press("Resign", await self.type("resign"))

    async def move(self, chance: random.Random) -> bool:
        """Make a random move if their hand offers one, and return whether it did."""
        hand = self.hand
        if not hand:
            return False
        if "Count" in hand.live:
            await self.declare(str(chance.choice([0, 2, 4, 6, 8])))
        elif len(hand.cards) > 4:
            await self.throw(*chance.sample(hand.cards, len(hand.cards) - 4))
        elif hand.playable:
            await self.press(chance.choice(hand.playable), hand)
        else:
            return False
        return True

    def _answer(self, result: InteractionResult) -> Seen | None:
        """Check that the bot answered an interaction, and return the answer's message."""
        self.last = result
        assert result.acknowledged, "This interaction failed"
        answer = result.response or next(iter(result.followups), None)
        if not answer:
            return None
        stored = self.env.backend.messages[answer.channel_id].get(answer.id)
        return Seen(self.env, stored) if stored else None


async def make_one_move(players: Sequence[Visitor], chance: random.Random) -> bool:
    """Have the first player who can move make a random move. Return False if nobody can."""
    for player in players:
        if await player.move(chance):
            return True
    return False


async def set_bot_permissions(env: Env, channel: ChannelHandle, **permissions: bool) -> None:
    """Change what the bot may do in a channel, as a moderator would."""
    allow, deny = discord.PermissionOverwrite(**permissions).pair()
    overwrite = Overwrite(env.backend.bot_user.id, OverwriteType.MEMBER, allow.value, deny.value)
    env.backend.set_overwrite(channel.id, overwrite)
    await env.settle()


class Regulars(ABC):
    """Three members of one channel, and the steps of their games.

    Alice and Bob are the players wherever no others are named.
    """

    def __init__(self, alice: Visitor, bob: Visitor, carol: Visitor, chance: random.Random) -> None:
        self.alice = alice
        self.bob = bob
        self.carol = carol
        self.chance = chance

    @property
    @abstractmethod
    def deals_made(self) -> int:
        """A number that changes whenever a deal is made."""

    async def start(
        self, challenger: Visitor | None = None, opponent: Visitor | None = None, **options: Any
    ) -> None:
        """Start a game: one player types /cribbage with these options, and the other accepts."""
        challenger = challenger or self.alice
        opponent = opponent or self.bob
        challenge = await challenger.type("cribbage", opponent=opponent, **options)
        await opponent.press("Accept", challenge)

    async def move(self, *players: Visitor) -> bool:
        """Have the first player who can move make a random move. Return False if nobody can."""
        return await make_one_move(players or (self.alice, self.bob), self.chance)

    async def play_on(self, *players: Visitor) -> None:
        """Make random moves until none of the players has one to make."""
        while await self.move(*players):
            pass

    async def play_deal(self, *players: Visitor) -> None:
        """Make random moves until the next deal, or the end of the game."""
        before = self.deals_made
        while self.deals_made == before and await self.move(*players):
            pass

    async def lay(self, cards: str) -> None:
        """Lay cards such as "K♠ 5♥" in order, each by whichever of Alice and Bob can."""
        for card in cards.split():
            hands = [(player, player.hand) for player in (self.alice, self.bob)]
            able = [(player, hand) for player, hand in hands if hand and card in hand.playable]
            [(player, hand)] = able
            await player.press(card, hand)

    async def quick_win(self, winner: Visitor, loser: Visitor, **options: Any) -> None:
        """Start a game, which the loser resigns at once."""
        await self.start(winner, loser, **options)
        await loser.resign()
