"""Works out which cards are picked for a throw after a tap, in a hand or in the day's problem."""

from engine.cards import Card, Cards


def after_tap(card: Card, seen: Cards, picked: Cards | None, most: int) -> Cards:
    """Return the cards that are picked after a tap on `card`. Past `most`, the oldest is let go.

    `seen` were picked on the message that was tapped, and `picked` are now, if that is known.
    Whether the tap picks or unpicks is read from `seen`, so that a double tap counts once.
    """
    before = seen if picked is None else picked
    after = [each for each in before if each != card]
    if card not in seen:
        after.append(card)
    return tuple(after[-most:])
