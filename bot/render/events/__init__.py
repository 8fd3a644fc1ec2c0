"""The messages of an event, which is a club night or a knockout.

At a club night, each player has a card: a list of games against different opponents, which earn
card points. In a knockout, two players meet in a tie of one or more games, and the winner goes on.
In both, a pairing is one meeting of two players, and a mark is one player's result from it.

A number called `player` is a player's id in the database, which is not their Discord user id.
"""
