"""Tries out a card that a seat could lay, and finds what could be laid after it.

The next player's card is called a "reply", and the seat's own card after that an "answer".
"""

from itertools import permutations
from typing import NamedTuple

from engine.cards import Card, Cards
from engine.happenings import CountEnded, Laid, SaidGo, TookGo
from engine.moves import Lay
from engine.scoring import MAX_COUNT, Score, count_of, score_play
from engine.strategy import beliefs
from engine.views import SeatView


class Pegs(NamedTuple):
    """What a card is sure to peg: its own score, and the go if nobody can take that away."""

    score: Score
    go: TookGo | None = None

    @property
    def points(self) -> int:
        return self.score.points + (self.go.points if self.go else 0)


class SoloPlay(NamedTuple):
    """The cards that a seat goes on to lay while nobody else can play, and the points pegged."""

    cards: Cards
    points: int


class TrialLay(NamedTuple):
    """A card that a seat could lay, with every reply that the next player might have to it."""

    card: Card
    pegs: Pegs
    # The cards of the current count, ending with this one.
    series: Cards
    # The seat's other cards.
    still_held: Cards
    # Each card that the next player could hold and could lay next, with what it would peg.
    # It is empty if the next player is not an opponent.
    replies: dict[Card, Pegs]
    # For each reply, the cards that the seat could lay straight after it, with what they would peg.
    # It is empty at a table of three or four, where others play in between.
    answers: dict[Card, dict[Card, Pegs]]

    @property
    def running_count(self) -> int:
        """The count after this card."""
        return count_of(self.series)

    @property
    def best_reply_points(self) -> int:
        """The most that any reply would peg."""
        return max((pegs.points for pegs in self.replies.values()), default=0)

    @property
    def total_reply_points(self) -> int:
        """The points of all the possible replies added together, as a measure of the risk."""
        return sum(pegs.points for pegs in self.replies.values())

    def scoring_replies(self, at_least: int = 1) -> list[Card]:
        """Return the replies that would peg at least this many points."""
        return [reply for reply, pegs in self.replies.items() if pegs.points >= at_least]

    def answerable_replies(self, they_need: int) -> list[Card]:
        """Return the replies after which the game goes on, and the seat can score."""
        return [
            reply
            for reply, answers in self.answers.items()
            if self.replies[reply].points < they_need
            and any(pegs.points for pegs in answers.values())
        ]

    def traps(self, they_need: int) -> dict[Card, Card]:
        """Return each scoring reply that the seat can answer for as much or more, with an answer.

        A reply that pegs `they_need` points is left out, since it ends the game.
        """
        traps: dict[Card, Card] = {}
        for reply in self.answerable_replies(they_need):
            points = {answer: pegs.score.points for answer, pegs in self.answers[reply].items()}
            answer = max(points, key=lambda card: points[card])
            if points[answer] >= self.replies[reply].points > 0:
                traps[reply] = answer
        return traps

    def best_solo_play(self) -> SoloPlay:
        """Return the best cards to lay after this one in this count, if nobody else can play.

        The points include this card's own, and leave out the go.
        """
        plays = [
            SoloPlay(cards, self._points_with(cards))
            for length in range(len(self.still_held) + 1)
            for cards in permutations(self.still_held, length)
            if self.running_count + count_of(cards) <= MAX_COUNT
        ]
        # Of equal plays `max` takes the first, which is the shortest, so its last card scores.
        return max(plays, key=lambda play: play.points)

    def _points_with(self, more_cards: Cards) -> int:
        """Return what this card pegs, plus what each of `more_cards` pegs when laid in turn."""
        series = self.series
        points = self.pegs.score.points
        for card in more_cards:
            series = (*series, card)
            points += score_play(series).points
        return points


def try_lay(view: SeatView, card: Card) -> TrialLay:
    """Try laying a card, against every card that the next player could be holding."""
    hands = _possible_hands(view)
    lay = Lay(view.seat, card)
    opponent = replying_opponent(view)
    replies: dict[Card, Pegs] = {}
    answers: dict[Card, dict[Card, Pegs]] = {}
    if opponent is not None:
        replies = _each_next_card(view, hands, (lay,), opponent)
        if view.table.rules.seats == 2:
            answers = {
                reply: _each_next_card(view, hands, (lay, Lay(opponent, reply)), view.seat)
                for reply in replies
            }
    return TrialLay(
        card,
        pegs_now(view, card),
        series=(*view.table.series, card),
        still_held=tuple(held for held in view.held if held != card),
        replies=replies,
        answers=answers,
    )


def pegs_now(view: SeatView, card: Card) -> Pegs:
    """Return what one of the seat's cards pegs at once, with the go if no card can follow it."""
    every_seat = list(range(view.table.rules.seats))
    return _pegs_of_last(view, _possible_hands(view), (Lay(view.seat, card),), every_seat)


def others_in_count(view: SeatView) -> list[int]:
    """Return the other seats that may still lay a card in this count, in playing order."""
    table = view.table
    return [
        seat
        for seat in table.rules.round_from(view.seat)
        if seat != view.seat and table.cards_left[seat] and seat not in table.said_go
    ]


def replying_opponent(view: SeatView) -> int | None:
    """Return the seat that plays next in this count, or None if that is nobody or a partner."""
    rules = view.table.rules
    others = others_in_count(view)
    if others and rules.side_of(others[0]) != rules.side_of(view.seat):
        return others[0]
    return None


def _possible_hands(view: SeatView) -> list[Cards]:
    """Return, by seat, every card that it could be holding, as far as this view can tell."""
    return [
        view.held if seat == view.seat else _possible_cards(view, seat)
        for seat in range(view.table.rules.seats)
    ]


def _possible_cards(view: SeatView, seat: int) -> Cards:
    """Return the cards that another seat could hold: the unseen ones that no go has ruled out."""
    count = 0
    # The seat holds no card of this many pips or fewer, or they would have had to lay it.
    ruled_out_pips = 0
    for happening in view.table.happenings:
        if isinstance(happening, Laid):
            count = happening.count
        elif happening in (SaidGo(seat), CountEnded()):
            ruled_out_pips = max(ruled_out_pips, MAX_COUNT - count)
    unseen = beliefs.unseen_cards(beliefs.seen_cards(view))
    return tuple(card for card in unseen if card.pips > ruled_out_pips)


def _each_next_card(
    view: SeatView, hands: list[Cards], lays: tuple[Lay, ...], seat: int
) -> dict[Card, Pegs]:
    """Return each card that `seat` could lay after `lays`, with what its side is sure to peg.

    That includes the go if no other side could follow. Whichever of its own cards comes last, the
    side then gets at least that point.
    """
    rules = view.table.rules
    opponents = [
        other for other in range(rules.seats) if rules.side_of(other) != rules.side_of(seat)
    ]
    return {
        card: _pegs_of_last(view, hands, (*lays, Lay(seat, card)), opponents)
        for card in _fitting(view, hands[seat], lays)
    }


def _pegs_of_last(
    view: SeatView, hands: list[Cards], lays: tuple[Lay, ...], followers: list[int]
) -> Pegs:
    """Return what the last of `lays` pegs, with the go if none of `followers` could lay next."""
    series = (*view.table.series, *(lay.card for lay in lays))
    score = score_play(series)
    cards_left = list(view.table.cards_left)
    for lay in lays:
        cards_left[lay.seat] -= 1
    may_go_on = any(cards_left[seat] and _fitting(view, hands[seat], lays) for seat in followers)
    if may_go_on or count_of(series) == MAX_COUNT:
        return Pegs(score)
    return Pegs(score, TookGo(lays[-1].seat, last_card=not any(cards_left)))


def _fitting(view: SeatView, cards: Cards, lays: tuple[Lay, ...]) -> list[Card]:
    """Return those of `cards` that could still be laid in this count after `lays`."""
    laid = [lay.card for lay in lays]
    room = MAX_COUNT - view.table.running_count - count_of(laid)
    return [card for card in cards if card.pips <= room and card not in laid]
