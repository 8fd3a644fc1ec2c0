"""Decides who meets whom at a club night, so that nobody meets anyone twice.

It uses the circle method. An odd number of players stand in a circle. In each round a different
one sits out, and each of the others meets the player who is as far from that one on the other side.
"""

import math

Pair = tuple[int, int]


def schedule(players: int, games: int) -> list[Pair]:
    """Return pairs of players, round after round, that give each player `games` games.

    The players are numbered from 0. If `players` and `games` are both odd, one player has an
    extra game.
    """
    if not 0 < games < players:
        raise ValueError(f"{players} players cannot each meet {games} others")
    if players % 2 == 0:
        return _even_schedule(players, games)
    return _odd_schedule(players, games)


def _even_schedule(players: int, games: int) -> list[Pair]:
    """Return the pairs for an even number of players.

    The last player stands outside the circle, and meets whoever would sit out.
    """
    circle_size = players - 1
    last_player = players - 1
    pairs = []
    for sitting_out in range(games):
        pairs.append((sitting_out, last_player))
        pairs += _round(sitting_out, circle_size)
    return pairs


def _odd_schedule(players: int, games: int) -> list[Pair]:
    """Return the pairs for an odd number of players.

    The players at 1, -1, 2, -2 and so on around the circle sit out in turn, and so are each a game
    short. The round in which player 0 would sit out begins by pairing exactly those: 1 with -1,
    then 2 with -2. So the start of that round is added at the end.
    """
    pairs = []
    for round_index in range(games):
        distance = round_index // 2 + 1
        sitting_out = distance if round_index % 2 == 0 else -distance
        pairs += _round(sitting_out, players)
    catch_up_games = math.ceil(games / 2)
    return pairs + _round(0, players)[:catch_up_games]


def _round(sitting_out: int, circle_size: int) -> list[Pair]:
    """Return one round's pairs, beginning with the two who are next to the one who sits out."""
    return [
        ((sitting_out + distance) % circle_size, (sitting_out - distance) % circle_size)
        for distance in range(1, circle_size // 2 + 1)
    ]
