"""What a newcomer reads first: the bot's hello, `/help`, and what is stored about them."""

from collections.abc import Mapping

from bot.render import controls
from bot.render.message import (
    Accent,
    Button,
    ButtonStyle,
    Divider,
    Message,
    lines,
    message,
    plain,
    row,
)

_ANYWHERE = {
    "practice": "play me, with hints",
    "hand": "bring your cards back",
    "preferences": "play slowly, by DM",
    "daily": "try the day's problem",
}
_IN_A_SERVER = {
    "leaderboard": "see who's on top",
    "tournament": "run a club night",
}
_STORED = """\
- Your Discord id and display name, once you take part or are challenged
- Your games, move by move, with your ratings, records and events
- Your preferences, the id of your DM with me, and your last two tries at the daily problem"""


def hello(command_ids: Mapping[str, int]) -> Message:
    """Return what the bot says once, when it is added to a server."""
    return plain(
        "Hello! Type `/cribbage @friend` to play a game of cribbage. "
        f"{_command('help', command_ids)} has the rest."
    )


def help_screen(
    command_ids: Mapping[str, int], *, in_server: bool, may_challenge_here: bool
) -> Message:
    """Return the answer to /help. Outside a server it leaves out what only works in one."""
    others = _ANYWHERE | _IN_A_SERVER if in_server else _ANYWHERE
    where = "" if may_challenge_here else " where your friend can see it,"
    return message(
        lines(
            "### /cribbage @friend",
            f"Use {_command('cribbage', command_ids)}{where} and pick someone to play. "
            "Only you see your cards, and I do the counting.",
        ),
        Divider(),
        lines(*(f"{_command(name, command_ids)} {use}" for name, use in others.items())),
        row(
            Button("Rules", controls.Primer(), ButtonStyle.MAIN),
            Button("What's stored about you", controls.ShowPrivacy()),
        ),
        accent=Accent.WOOD,
    )


def privacy(command_ids: Mapping[str, int], policy_url: str | None) -> Message:
    """Say what is stored about a person. `policy_url` is the host's own policy, if there is one."""
    return message(
        lines("### What's stored about you", _STORED),
        "It stays on my host's machine. A server's members can see the games that you finished "
        "there, and your records there. I can't read your messages.",
        lines(
            f"{_command('forget-me', command_ids)} erases your id and name.",
            f"[My host's privacy policy](<{policy_url}>)" if policy_url else None,
        ),
        row(Button("Back", controls.ShowHelp())),
        accent=Accent.WOOD,
    )


def _command(name: str, command_ids: Mapping[str, int]) -> str:
    """Return a command as a mention that can be tapped or, if its id is unknown, as code."""
    return f"</{name}:{command_ids[name]}>" if name in command_ids else f"`/{name}`"
