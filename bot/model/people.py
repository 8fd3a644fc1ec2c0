"""Describes people, the clubs that keep their records, and how they like to play."""

from enum import Enum
from typing import NamedTuple

# A club is a server, by its id. This one holds every game played outside servers.
NO_SERVER = 0
FORGOTTEN_NAME = "Former member"


class Member(NamedTuple):
    """Someone in a club, as Discord names them right now."""

    club_id: int
    user_id: int
    name: str


class Player(NamedTuple):
    """A member's row in a club. `user_id` is None once they have asked to be forgotten."""

    id: int
    user_id: int | None
    name: str


class Auto(Enum):
    """Which cards lay themselves for a player: none, their last, or any that is their only play."""

    OFF = "off"
    LAST = "last"
    FORCED = "forced"


class Preferences(NamedTuple):
    """How one person likes to play, in every club."""

    by_dm: bool = False
    auto: Auto = Auto.LAST
    # Their DM with the bot, once a message has got through to it. It may have closed since.
    dm_channel_id: int | None = None

    def dm_in(self, club_id: int) -> int | None:
        """Return the DM that their hands go to in a club. Outside servers, everyone plays by DM."""
        return self.dm_channel_id if self.by_dm or club_id == NO_SERVER else None
