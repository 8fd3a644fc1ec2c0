"""Builds the messages of one game, from its challenge to its result."""
