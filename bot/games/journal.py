"""Writes one line in the host's log when a game starts, and one when it ends."""

import logging

from bot.model.game import Game
from engine.log import write_scores

log = logging.getLogger(__name__)


def log_start_or_end(game: Game, *, was_playing: bool) -> None:
    """Log a game's start or end, if the change just committed was one of those."""
    if game.playing == was_playing:
        return
    if game.playing:
        where = f"in server {game.info.club_id}" if game.info.in_server else "outside servers"
        log.info("game %d started %s", game.id, where)
    elif won := game.state.won:
        scores = write_scores(game.state.scores)
        log.info("game %d ended %s: side %d won (%s)", game.id, scores, won.side, won.ending.value)
    else:
        log.info("game %d ended: called off", game.id)
