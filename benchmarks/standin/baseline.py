"""The least that a discord.py bot can do: answer each click with one fixed edit."""

import os

import discord


class Baseline(discord.Client):
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interaction.response.edit_message(content="Clicked.")


def main() -> int:
    Baseline(intents=discord.Intents(guilds=True)).run(os.environ["DISCORD_TOKEN"])
    return 0
