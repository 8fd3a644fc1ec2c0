"""The steps of scripts/make_tables.py, which computes the computer's tables.

engine/strategy/tables.py describes each table, and the words that name their axes.
"""
