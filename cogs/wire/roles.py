"""Says whether the bot may ping a role for a member: only if both of them could."""

import discord

from bot.model.refusal import Refusal
from bot.render.events import notices


def require_may_ping(interaction: discord.Interaction, role: discord.Role) -> None:
    """Refuse unless both the member and the bot may ping a role in this channel."""
    if role.is_default():
        raise Refusal(notices.NEVER_EVERYONE)
    if not _may_ping(role, interaction.permissions):
        raise Refusal(notices.YOU_MAY_NOT_PING)
    if not _may_ping(role, interaction.app_permissions):
        raise Refusal(notices.BOT_MAY_NOT_PING)


def may_still_ping(member: discord.Member, role_id: int, channel_id: int) -> bool:
    """Return whether a role is still there, and both a member and the bot may ping it."""
    server = member.guild
    if not (role := server.get_role(role_id)):
        return False
    channel = server.get_channel_or_thread(channel_id)
    return all(
        # discord.py forgets a thread that is archived.
        _may_ping(role, channel.permissions_for(each) if channel else each.guild_permissions)
        for each in (member, server.me)
    )


def _may_ping(role: discord.Role, permissions: discord.Permissions) -> bool:
    return role.mentionable or permissions.mention_everyone or permissions.administrator
