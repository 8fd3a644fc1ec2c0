"""The computer player. Start at `levels.choose`; docs/computer.md describes how each level plays.

Most of this package works on many hands at once with numpy. A list in square brackets names an
array's axes in order, so "[hand, rank]" is an array with a row for each hand and a column for each
rank. `ranks.py` says how hands are numbered, and `tables.py` how a series of laid cards is.

`tables` are the precomputed arrays of `tables.py`. `table` is the public view of the game.

"Mine" always means the seat that is choosing, and "theirs" its opponent.
"""
