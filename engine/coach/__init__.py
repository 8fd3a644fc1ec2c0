"""The coach gives hints with reasons, reviews finished games and sets the daily problem.

Its standard is Expert, the computer's strongest level, which is in `engine/strategy/`. An "option"
is a throw or a card that a seat could choose, held as a `Candidate` with Expert's figures for it.
A "rival" is the option that the best one is compared with. The "runner-up" is the second best, and
a "toss-up" is any option that is as good as the best.
docs/coach.md describes what players see.
"""
