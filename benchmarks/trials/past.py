"""A server's long past, as the first release stored it: ten games, copied among its members.

Version 1 of the database never changes, so this need not either. The bot migrates it.
"""

import json
import random
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from benchmarks.standin.payloads import User
from benchmarks.trials.plan import GUILD_ID
from bot.store.migrate import APPLICATION_ID, MIGRATIONS
from engine.elo import FIRST_RATING, stake
from engine.game import apply
from engine.log import Step
from engine.moves import Deal, Lay, Move, Throw, write_move
from engine.rules import Rules
from engine.shuffle import SEED_BYTES, cut_winner, deck_for_deal
from engine.state import Phase, State
from engine.tally import Tally, tally_game

MEMBERS = [User(700_000_000_000_000_000 + number, f"Member{number}") for number in range(500)]
_ORIGINALS = 10
_SALT = 1
_SPAN = 365 * 24 * 60 * 60


class Original(NamedTuple):
    seed: bytes
    steps: list[Step]
    tallies: list[Tally]


class Copy(NamedTuple):
    id: int
    original: int
    # By seat. A player's id is their place in MEMBERS, from 1.
    players: list[int]
    finished_at: float

    @property
    def challenger(self) -> User:
        return MEMBERS[self.players[0] - 1]


def write(path: Path, games: int) -> list[Copy]:
    """Returns the games, oldest first."""
    chance, start = random.Random(games), time.time() - _SPAN
    originals = [_play(chance) for _ in range(_ORIGINALS)]
    players = range(1, len(MEMBERS) + 1)
    copies = [
        Copy(game_id, n % _ORIGINALS, chance.sample(players, 2), start + _SPAN * n / games)
        for n, game_id in enumerate(chance.sample(range(2**52), games))
    ]
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"""PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
                PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1;
                {(MIGRATIONS / "0001_club.sql").read_text(encoding="utf-8")}"""
        )
        _write_games(db, originals, copies)
        _write_records(db, originals, copies)
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    return copies


def _play(chance: random.Random) -> Original:
    seed = chance.randbytes(SEED_BYTES)
    state, steps = State(Rules(), cut_winner(seed, _SALT)), []
    while not state.won:
        move: Move
        if state.phase is Phase.DEAL:
            move = Deal(deck_for_deal(seed, _SALT, state.deal + 1))
        elif state.phase is Phase.DISCARD:
            move = Throw(state.to_move[0], tuple(chance.sample(state.held[state.to_move[0]], 2)))
        else:
            move = Lay(state.to_move[0], chance.choice(state.playable(state.to_move[0])))
        steps.append(Step(state, move, *apply(state, move)))
        state = steps[-1].after
    return Original(seed, steps, [tally_game(steps, seat) for seat in (0, 1)])


def _write_games(db: sqlite3.Connection, originals: list[Original], copies: list[Copy]) -> None:
    db.executemany(
        f"""INSERT INTO games (id, player0, player1, seed, moved_at, due_at, guild_id, channel_id,
                               salt, status, length, muggins, pace, rated, thread)
            VALUES (?, ?, ?, ?, ?, ?, {GUILD_ID}, 1, {_SALT},
                    'finished', 121, 0, 'relaxed', 1, 0)""",
        (
            (game_id, *players, originals[original].seed, at, at)
            for game_id, original, players, at in copies
        ),
    )
    db.execute("CREATE TEMP TABLE logs (seed, number, move, score0, score1)")
    db.execute("CREATE INDEX logs_by_seed ON logs (seed, number)")
    db.executemany(
        "INSERT INTO logs VALUES (?, ?, ?, ?, ?)",
        (
            (seed, number, write_move(step.move), *step.after.scores)
            for seed, steps, _ in originals
            for number, step in enumerate(steps)
        ),
    )
    db.execute(
        """INSERT INTO moves SELECT id, number, move, score0, score1
           FROM games CROSS JOIN logs USING (seed)"""
    )


def _write_records(db: sqlite3.Connection, originals: list[Original], copies: list[Copy]) -> None:
    ratings = dict.fromkeys(range(1, len(MEMBERS) + 1), FIRST_RATING)
    books: defaultdict[tuple[str, int], Tally] = defaultdict(Tally)
    for number, copy in enumerate(tqdm(copies, "Records", leave=False, disable=None), start=1):
        _, steps, tallies = originals[copy.original]
        end = steps[-1].after
        assert end.won
        seats = (end.won.side, 1 - end.won.side)
        winner, loser = (copy.players[seat] for seat in seats)
        result = (number, copy.id, GUILD_ID, copy.finished_at, winner, loser)
        db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'pegged out', NULL, 1, 0)",
            (*result, *(end.scores[seat] for seat in seats), end.won.margin.value),
        )
        won = stake(ratings[winner], ratings[loser])
        month = time.strftime("rated %Y-%m", time.gmtime(copy.finished_at))
        for seat, change in zip(seats, (won, -won), strict=True):
            player, tally = copy.players[seat], tallies[seat]
            ratings[player] += change
            scorecard = (player, number, ratings[player], change, _as_json(tally))
            db.execute("INSERT INTO scorecards VALUES (?, ?, ?, ?, ?)", scorecard)
            for book in ("every", month, f"versus {copy.players[1 - seat]}"):
                books[book, player] = books[book, player].then(tally)
    books.update({("rated", player): books["every", player] for player in ratings})
    db.executemany(
        f"INSERT INTO standings VALUES ({GUILD_ID}, ?, ?, ?)",
        ((*key, _as_json(books[key])) for key in sorted(books) if books[key].games),
    )
    db.executemany(
        f"INSERT INTO players VALUES (?, {GUILD_ID}, ?, ?, ?)",
        ((n, user.id, user.name, ratings[n]) for n, user in enumerate(MEMBERS, start=1)),
    )


def _as_json(tally: Tally) -> str:
    values = ((field.name, getattr(tally, field.name)) for field in fields(tally))
    return json.dumps({name: value for name, value in values if value}, separators=(",", ":"))
