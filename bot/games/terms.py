"""Works out a game's terms from what was asked for, the server's defaults, and the channel."""

from dataclasses import replace

from bot.games.games import Games
from bot.model.pace import MINUTE
from bot.model.people import NO_SERVER
from bot.model.refusal import Refusal
from bot.model.terms import Options, Terms, Venue
from bot.store import game_rows, servers

# A channel is busy when so many games in it have each had a move in so long.
BUSY_GAMES = 3
BUSY_FOR = 5 * MINUTE


async def resolve_terms(games: Games, asked: Options, venue: Venue, *, practice: bool) -> Terms:
    """Return the terms for a new game.

    An option that can't apply is refused if it was asked for, and dropped if it is only a default.
    Two are dropped even if asked for: `rated` in practice, and `thread` where threads don't exist.
    """
    family = (asked.seats or 2) > 2
    if family:
        _check_family(asked)
    if venue.club_id == NO_SERVER:
        _check_no_server(asked, family=family and not practice)
    elif asked.thread and not venue.may_open_threads:
        raise Refusal(
            "I can't open a thread here. Leave `thread` out, or try another channel. Here I would "
            "need **Create Public Threads** and **Send Messages in Threads**."
        )
    if practice and _is_match(asked):
        raise Refusal("A match takes two people. Against me, press **Rematch** after each game.")
    options = asked.with_defaults(await servers.defaults(games.db.reader, venue.club_id))
    options = replace(options, thread=await _gets_thread(games, options, venue))
    if family:
        options = replace(options, muggins=False)
    if family or practice or venue.club_id == NO_SERVER:
        options = replace(options, rated=False)
    return options.terms()


async def set_defaults(games: Games, club_id: int, asked: Options) -> tuple[Options, Options]:
    """Change those of a server's defaults that are asked for. Return them all, before and after."""
    async with games.db.transaction() as sql:
        old = await servers.defaults(sql, club_id)
        new = asked.with_defaults(old)
        await servers.set_defaults(sql, club_id, new)
    return old, new


async def reset_defaults(games: Games, club_id: int) -> Options:
    """Make all of a server's defaults unsaid again, and return what they were."""
    async with games.db.transaction() as sql:
        old = await servers.defaults(sql, club_id)
        await servers.set_defaults(sql, club_id, Options())
    return old


async def _gets_thread(games: Games, options: Options, venue: Venue) -> bool:
    """Return whether a game gets a thread. If nobody has said, it does when its channel is busy."""
    if not (venue.channel_id and venue.may_open_threads and venue.has_threads):
        return False
    if options.thread is not None:
        return options.thread
    moving = await game_rows.moving_in(games.db.reader, venue.channel_id, games.now() - BUSY_FOR)
    return moving >= BUSY_GAMES


def _is_match(asked: Options) -> bool:
    return asked.best_of is not None and asked.best_of > 1


def _check_family(asked: Options) -> None:
    """Refuse the options that a game of three or four can't have."""
    if asked.muggins:
        raise Refusal("Muggins is for two players: it takes one opponent to peg what you miss.")
    if asked.rated:
        raise Refusal("Ratings compare two players, so a game for three or four can't be rated.")
    if _is_match(asked):
        raise Refusal("A match is for two players. Leave `best_of` out, and press **Rematch**.")


def _check_no_server(asked: Options, *, family: bool) -> None:
    """Refuse the options that a game outside servers can't have."""
    refused = {
        "Three or four players need a shared table": family,
        "A match needs a shared table": _is_match(asked),
        "Ratings belong to a server": asked.rated,
        "A thread needs a channel": asked.thread,
    }
    for reason, wanted in refused.items():
        if wanted:
            raise Refusal(
                f"{reason}, so that only works in a server that I have joined. "
                "Here you can play single games for two."
            )
