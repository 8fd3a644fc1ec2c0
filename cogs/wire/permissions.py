"""Works out the bot's permissions in a channel, without a request to Discord."""

import discord


def lacking(permissions: discord.Permissions, channel: object) -> str | None:
    """Return the name of a permission that a game needs in this channel and lacks, or None."""
    if not permissions.view_channel:
        return "View Channel"
    if isinstance(channel, discord.Thread):
        return None if permissions.send_messages_in_threads else "Send Messages in Threads"
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel) and not permissions.connect:
        return "Connect"
    return None if permissions.send_messages else "Send Messages"


def lacks_only_attach_files(client: discord.Client, channel_id: int) -> bool:
    """Return whether the bot is known to be able to post in a channel, but not to upload there."""
    permissions = _known(client, channel_id)
    if permissions is None or permissions.attach_files:
        return False
    return not known_to_lack(client, channel_id)


def known_to_lack(client: discord.Client, channel_id: int) -> str | None:
    """Return a permission that the bot is known to lack in a channel, or None."""
    permissions = _known(client, channel_id)
    return None if permissions is None else lacking(permissions, client.get_channel(channel_id))


def _known(client: discord.Client, channel_id: int) -> discord.Permissions | None:
    """Return the bot's permissions in a channel, if discord.py's cache can tell."""
    channel = client.get_channel(channel_id)
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return None
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        return channel.permissions_for(channel.guild.me)
    return None
