"""Works out where an interaction comes from, and whether the bot may play there."""

import discord

from bot.client import CribbageBot, invite_link
from bot.model.refusal import Refusal
from bot.model.terms import Venue
from bot.render import notices
from cogs.wire.people import People
from cogs.wire.permissions import lacking


def server_of(interaction: discord.Interaction) -> int | None:
    """Return the id of the server that an interaction is in, if that server has installed the app.

    A member who has installed it for themself can use it in servers that have not. A server may
    also have installed only the commands: `require_bot` checks for that.
    """
    guild_id = interaction.guild_id
    if not guild_id or interaction.is_guild_integration():
        return guild_id
    joined = interaction.client.get_guild(guild_id) is not None
    return guild_id if joined and not interaction.is_user_integration() else None


def require_bot(interaction: discord.Interaction) -> None:
    """Refuse in a server that has the bot's commands but not the bot.

    An application's own Add App link installs it like that.
    """
    if interaction.guild_id and not interaction.client.get_guild(interaction.guild_id):
        bot = interaction.client
        assert isinstance(bot, CribbageBot)
        invite = invite_link(interaction.application_id) if bot.is_public else None
        raise Refusal(notices.bot_missing(invite))


async def require_venue(interaction: discord.Interaction, people: People) -> Venue:
    """Return this channel of a server as a place to play, or refuse and give the cause."""
    channel = interaction.channel
    permissions = interaction.app_permissions
    assert interaction.guild_id and interaction.client.user
    require_bot(interaction)
    if not permissions.manage_threads and await people.outside_thread(
        channel, interaction.client.user.id
    ):
        raise Refusal(notices.OUTSIDE_THREAD)
    if missing := lacking(permissions, channel):
        raise Refusal(notices.lacks_permission(missing))
    if isinstance(channel, discord.Thread) and channel.locked:
        raise Refusal(notices.LOCKED_THREAD)
    return Venue(
        interaction.guild_id,
        interaction.channel_id,
        may_open_threads(interaction),
        has_threads=isinstance(channel, discord.TextChannel),
        parent_id=_parent_of(channel),
    )


def _parent_of(channel: object) -> int | None:
    """Return the id of the text channel that a thread is in. A forum takes no plain messages."""
    if isinstance(channel, discord.Thread) and isinstance(channel.parent, discord.TextChannel):
        return channel.parent_id
    return None


def may_open_threads(interaction: discord.Interaction) -> bool:
    """Return whether the bot may open a thread in this channel, and post in it."""
    permissions = interaction.app_permissions
    return permissions.create_public_threads and permissions.send_messages_in_threads
