"""The Medium level for three or four: it looks one card ahead, and never at the scores."""

from engine.cards import Card
from engine.moves import Lay, Throw
from engine.scoring import score_play
from engine.strategy.beliefs import unseen_cards
from engine.strategy.family.throws import crib_averages, worth_to
from engine.strategy.medium import average_best_reply, replies
from engine.strategy.ranks import ranks_of
from engine.strategy.shows import hand_points
from engine.strategy.tables import load
from engine.views import SeatView


def move(view: SeatView) -> Throw | Lay:
    """Return Medium's card to lay if the seat can lay one, and otherwise its throw."""
    if view.playable:
        return Lay(view.seat, _card_to_lay(view))
    return Throw(view.seat, (_card_to_throw(view),))


def _card_to_throw(view: SeatView) -> Card:
    """Return the throw with the best average hand, counting the crib for or against the seat."""
    keeps = [tuple(card for card in view.dealt if card != thrown) for thrown in view.dealt]
    # Both are [card thrown].
    hands = hand_points(load(), keeps, unseen_cards(view.dealt)).mean(axis=1)
    cribs = crib_averages()[ranks_of(view.dealt)]
    crib_worth = worth_to(view.table.rules, view.seat, view.table.dealer)
    return view.dealt[int((hands + crib_worth * cribs).argmax())]


def _card_to_lay(view: SeatView) -> Card:
    """Return the card with the most points, counting the next player's best reply on average.

    A partner's reply counts for the card, and an opponent's against it. Of cards that are equally
    good, it lays the one that adds most to the count.
    """
    table = view.table
    next_seat = table.next_up

    def worth(card: Card) -> tuple[float, int]:
        points: float = score_play((*table.series, card)).points
        if next_seat is not None and next_seat not in table.said_go:
            reply = average_best_reply(replies(view, card), table.cards_left[next_seat])
            points += worth_to(table.rules, view.seat, next_seat) * reply
        return points, card.pips

    return max(view.playable, key=worth)
