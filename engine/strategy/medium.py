"""The Medium level in a game of two: it looks one card ahead, and never at the scores."""

from math import comb

from engine.cards import Card, Cards
from engine.moves import other
from engine.scoring import MAX_COUNT, count_of, score_play
from engine.strategy.beliefs import seen_cards, unseen_cards
from engine.strategy.discards import throws_best_first
from engine.views import SeatView


def throw(view: SeatView) -> Cards:
    """Return the throw with the best average hand, plus one's own crib or less the opponent's."""
    return throws_best_first(view.dealt, own_crib=view.seat == view.table.dealer)[0].throw


def lay(view: SeatView) -> Card:
    """Return the card with the most points, less the opponent's best reply on average.

    Of cards that are equally good, it lays the one that adds most to the count.
    """

    def worth(card: Card) -> tuple[float, int]:
        points = score_play((*view.table.series, card)).points
        risk = average_best_reply(replies(view, card), _cards_to_reply_with(view))
        return points - risk, card.pips

    return max(view.playable, key=worth)


def _cards_to_reply_with(view: SeatView) -> int:
    """Return how many cards the opponent holds, or 0 if it cannot lay any in this count."""
    table = view.table
    # If the last card was mine and it is my turn again, the opponent could not lay one.
    if table.series and table.series[-1] in view.dealt:
        return 0
    return table.cards_left[other(view.seat)]


def replies(view: SeatView, card: Card) -> dict[Card, int]:
    """Return what each unseen card would score if laid after `card`: 0 if it would not fit."""
    series = (*view.table.series, card)
    unseen = unseen_cards(seen_cards(view))
    room = MAX_COUNT - count_of(series)
    # Suits do not matter in the play, so one card of each rank is enough to score.
    one_of_each = {reply.rank: reply for reply in unseen if reply.pips <= room}
    points = {rank: score_play((*series, reply)).points for rank, reply in one_of_each.items()}
    return {reply: points.get(reply.rank, 0) for reply in unseen}


def average_best_reply(points: dict[Card, int], held: int) -> float:
    """Return the average of the best score in a hand of `held` cards drawn from `points`."""
    if not held:
        return 0
    rising = sorted(points.values())
    # A card is the best of each hand whose other cards all come before it in this list.
    total = sum(score * comb(cards_before, held - 1) for cards_before, score in enumerate(rising))
    return total / comb(len(rising), held)
