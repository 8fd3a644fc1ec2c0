"""Speaks to Discord: its requests, their errors and limits, and the layout of its messages."""
