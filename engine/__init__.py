"""The game of cribbage, as pure functions: no Discord, clock or global randomness.

The only file that it reads is the computer's `strategy/tables.npz`.

Start with `game.apply`, which turns a `State` and a `Move` into the next state.
"""
