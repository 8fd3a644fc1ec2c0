"""How big a run is, and the form of what it finds."""

from typing import NamedTuple

GUILD_ID = 800_000_000_000_000_000
# Mebibytes.
MOST_MEMORY = 150


class Plan(NamedTuple):
    """A timed stretch of zero seconds is left out."""

    games: int = 1000
    more_games: int = 1000
    steady_seconds: int = 120
    burst_seconds: int = 30
    overload_seconds: int = 30
    restart_games: int = 10_000
    restart_seconds: int = 35
    experts: int = 100
    expert_seconds: int = 20
    history: int = 100_000
    repeats: int = 60
    entrants: int = 64
    night_games: int = 2
    night_slowdown: int = 1


SHORT = Plan(
    games=200,
    more_games=40,
    steady_seconds=5,
    burst_seconds=5,
    overload_seconds=5,
    restart_games=500,
    restart_seconds=5,
    experts=20,
    expert_seconds=5,
    history=3000,
    repeats=10,
    entrants=6,
)


class Finding(NamedTuple):
    measure: str
    figure: str
    target: str = ""
    met: bool | None = None


def at_most(measure: str, value: float, limit: float, unit: str, detail: str = "") -> Finding:
    figure = f"{value:.2f}{unit}" + (f" ({detail})" if detail else "")
    return Finding(measure, figure, f"at most {limit:g}{unit}", value <= limit)
