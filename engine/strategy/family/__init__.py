"""The computer at a table of three or four. docs/computer-family.md describes it."""

from engine.strategy.family.expert import candidates, chances_of_mixes, outlooks

__all__ = ["candidates", "chances_of_mixes", "outlooks"]
