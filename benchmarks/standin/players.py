"""Simulated players. They know only what their messages say, and press buttons by their labels."""

import random
import re
import time
from itertools import count
from typing import Protocol

from benchmarks.standin.payloads import Channel, Json, User
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import Interaction, Message

Options = dict[str, str | bool | int]

_NAMED = re.compile(r"Player\d+|<@\d+>")
_FAREWELL = re.compile(r"\*\*.+ wins?\.\*\*")
_CARD = re.compile(r"(10|[2-9AJQK])[♣♦♥♠]")
_PICKED = 3  # the green style


class Reader(Protocol):
    def see(self, message: Message) -> None: ...


class Match:
    """Two people, or one and the computer, from the command to the result."""

    def __init__(self, club: "Club", channel: Channel, users: list[User], options: Options) -> None:
        self._club = club
        self.channel = channel
        self.options = options
        self._stirred = time.monotonic()
        self.users = users
        self.public: dict[int, Message] = {}
        self._hands: dict[int, Message] = {}
        # The newest message that has, or had, each public button.
        self._offers: dict[str, Message] = {}
        # Who has pressed Accept or Ready, and on which message.
        self._agreed: dict[tuple[User, int], Interaction] = {}
        self.last: Interaction | None = None
        self.clicks = 0

    @property
    def table(self) -> Message | None:
        return self._offering("My hand")

    @property
    def result(self) -> Message | None:
        """That of the last game, in a match of several."""
        return None if self._offering("Ready") else self._offering("Verify")

    @property
    def hands(self) -> dict[User, Message]:
        """Each player's newest."""
        return {user: hand for _, hand in sorted(self._hands.items()) if (user := hand.reader)}

    def see(self, message: Message) -> None:
        labels = [button.get("label", "") for button in message.buttons]
        if not message.reader:
            self.public[message.id] = message
            for label in labels:
                self._offers[label] = _newer(self._offers.get(label), message)
        elif message.deleted:
            self._hands.pop(message.id, None)
        elif any(_CARD.match(label) or label in ("Count", "Refresh") for label in labels):
            self._hands[message.id] = message
            self._stirred = time.monotonic()
        elif _FAREWELL.match(message.text):  # a hand that was fetched just after the game's end
            self._hands[message.id] = message

    def act(self) -> Interaction | None:
        """Make the next click, if either player has one to make."""
        if self.result or self._awaiting_answer():
            return None
        if click := self._choose():
            self.last, self._stirred = click, time.monotonic()
            self.clicks += 1
        return click

    def fetch(self, user: User) -> Interaction | None:
        """Bring a player's hand up to date."""
        if (hand := self.hands.get(user)) and (button := find_button(hand, "Refresh")):
            return self._club.discord.click(user, hand, button)
        return self._press(user, "My hand")

    def _awaiting_answer(self) -> bool:
        if not self.last or self.last.over.done():
            return False
        return not (self.last.message and self.last.message.deleted)

    def _choose(self) -> Interaction | None:
        discord, chance = self._club.discord, self._club.chance
        if not self.public and not (self.last and self.last.answer):
            return self._begin()
        if self.last and self.last.modal:
            return discord.submit(self.last, str(chance.randrange(13)))
        hands = self.hands
        for user in chance.sample(self.users, len(self.users)):
            if (hand := hands.get(user)) and (button := _move(hand, chance)):
                return discord.click(user, hand, button)
        if not self.table:
            return self._agree("Accept", self.users[1:]) or self._agree("Ready", self.users)
        impatient = time.monotonic() - self._stirred > self._club.patience
        for user in self.users:
            if user not in hands:
                return self._press(user, "My hand")
        if not impatient:
            return None
        return self.fetch(chance.choice(self.users))

    def _begin(self) -> Interaction:
        discord, (user, *opponents) = self._club.discord, self.users
        if opponents:
            return discord.command(
                user, self.channel, "cribbage", opponent=opponents[0], **self.options
            )
        return discord.command(user, self.channel, "practice", **self.options)

    def _agree(self, label: str, users: list[User]) -> Interaction | None:
        """Each presses once, or again if that got no answer."""
        if message := self._offering(label):
            for user in users:
                earlier = self._agreed.get((user, message.id))
                if not (earlier and earlier.answer) and (click := self._press(user, label)):
                    self._agreed[user, message.id] = click
                    return click
        return None

    def _offering(self, label: str) -> Message | None:
        message = self._offers.get(label)
        return message if message and not message.deleted and find_button(message, label) else None

    def _press(self, user: User, label: str) -> Interaction | None:
        if (message := self._offering(label)) and (button := find_button(message, label)):
            return self._club.discord.click(user, message, button)
        return None


class Club:
    """Everyone in the server. Each match has new members, who find their messages by name."""

    def __init__(self, discord: StandIn, seed: int = 0, patience: float = 2) -> None:
        self.discord = discord
        self.chance = random.Random(seed)
        # Seconds that players with nothing to press wait before they fetch their hands again.
        self.patience = patience
        self._numbers = count(1)
        # By each member's name, and by their mention.
        self._members: dict[str, User] = {}
        self.readers: dict[User, Reader] = {}
        discord.world.watchers.append(self._deliver)

    def member(self) -> User:
        user = self.discord.world.add_member(f"Player{next(self._numbers)}")
        self._members[user.name] = self._members[f"<@{user.id}>"] = user
        return user

    def match(self, channel: Channel, **options: str | bool | int) -> Match:
        """With a `level`, it is a practice game."""
        users = [self.member() for _ in range(1 if "level" in options else 2)]
        match = Match(self, channel, users, options)
        self.readers.update(dict.fromkeys(users, match))
        return match

    def named_in(self, message: Message) -> list[User]:
        found = (self._members.get(name) for name in _NAMED.findall(message.text))
        return list(dict.fromkeys(filter(None, found)))

    def _deliver(self, message: Message) -> None:
        users = [message.reader] if message.reader else self.named_in(message)
        if users and (reader := self.readers.get(users[0])):
            reader.see(message)


def find_button(message: Message, label: str) -> Json | None:
    return next((each for each in _enabled(message) if each["label"].startswith(label)), None)


def _newer(known: Message | None, message: Message) -> Message:
    return known if known and known.id > message.id else message


def _enabled(message: Message) -> list[Json]:
    return [button for button in message.buttons if not button.get("disabled")]


def _move(hand: Message, chance: random.Random) -> Json | None:
    if button := find_button(hand, "Throw") or find_button(hand, "Count"):
        return button
    cards = [
        button
        for button in _enabled(hand)
        if _CARD.match(button["label"]) and button["style"] != _PICKED
    ]
    return chance.choice(cards) if cards else None
