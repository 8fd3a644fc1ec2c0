"""Tells which release this is."""

from importlib import metadata
from pathlib import Path


def version() -> str:
    """Return the installed package's version, or else the one in pyproject.toml."""
    try:
        return metadata.version("cribbage-bot")
    except metadata.PackageNotFoundError:  # a checkout run in place, as on a Procfile host
        import tomllib

        with (Path(__file__).parent.parent / "pyproject.toml").open("rb") as file:
            return str(tomllib.load(file)["project"]["version"])
