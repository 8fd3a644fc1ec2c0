"""Works out the facts of a position without the coach's code, for its reasons to be held to.

What a card pegs is found by laying it in the rules engine. Hands and cribs are counted card by
card. Only Expert's ranking, and its stored tables of what players do, are taken on trust.
"""

from functools import cached_property, lru_cache
from itertools import combinations
from statistics import fmean

import numpy as np

from engine.cards import DECK, Rank, parse_cards
from engine.game import apply
from engine.happenings import CountEnded, Laid, SaidGo, TookGo
from engine.moves import Lay, Throw
from engine.scoring import count_of, score_show
from engine.strategy import tables
from engine.strategy.family.throws import throwing_habits
from engine.strategy.ranks import place_of, places_of_fours
from engine.views import seat_view


def cards_in(option):
    move = option.move
    return tuple(sorted(move.cards)) if isinstance(move, Throw) else (move.card,)


def ranks_in(option):
    return [card.rank for card in cards_in(option)]


class Position:
    """The whole state, hidden cards included, with one seat's options in Expert's order."""

    def __init__(self, state, seat, options, made=None):
        self.state, self.seat, self.rules = state, seat, state.rules
        self.view = seat_view(state, seat)
        self.options, self.best = options, options[0]
        # The player's own choice, if the reason is a correction of it.
        self.made = made
        # The option that the reason is against, and the part of a throw that it leads with.
        self.rival = self.part = None
        self.is_throw = isinstance(self.best.move, Throw)
        self.side = self.rules.side_of(seat)
        self.own_crib = self.rules.side_of(state.dealer) == self.side
        needs = [self.rules.length - score for score in state.scores]
        self.need = needs.pop(self.side)
        self.their_need = min(needs)
        seen = {*state.dealt[seat], state.starter, *(play.card for play in self.view.table.plays)}
        self.unseen = tuple(card for card in DECK if card not in seen)
        # The other seats that may still lay a card in this count, in order.
        others = self.rules.round_from(seat)[:-1]
        self.others = [each for each in others if state.held[each] and each not in state.said_go]

    # The ranking.

    def option(self, cards):
        return next(one for one in self.options if cards_in(one) == parse_cards(cards))

    @cached_property
    def alternatives(self):
        """The other options, best first, less those that are the best one in other suits."""
        return [
            one
            for one in self.options
            if ranks_in(one) != ranks_in(self.best) or abs(one.points - self.best.points) >= 0.1
        ]

    @property
    def runner_up(self):
        return self.alternatives[0]

    def is_toss_up(self, option):
        points, chance = self.best.points - option.points, self.best.chance - option.chance
        # Three parts that each round to nothing can hide 0.15 points.
        return chance < 0.005 and (points < 0.15 or (self.near_the_end and chance < 0.0025))

    def against(self, cards):
        """Take the option named as the rival. A reason has one, the player's own if they chose."""
        option = self.option(cards)
        assert self.rival in (None, option), "two rivals"
        assert self.made in (None, option), "not the player's choice"
        assert option.chance < self.best.chance or option.points < self.best.points
        self.rival = option
        return option

    def against_unnamed(self):
        """Take the rival that a claim implies: the player's choice, or the best that is worse."""
        near = self.near_the_end
        clearly_worse = (
            one
            for one in self.alternatives
            if self.best.chance - one.chance >= 0.005
            or (
                self.best.points - one.points >= 0.1
                and (not near or self.best.chance - one.chance >= 0.0025)
            )
        )
        self.rival = self.rival or self.made or next(clearly_worse, self.runner_up)
        return self.rival

    def beats(self, measure):
        """Return a measure of the best option and of the rival, in which the best must be higher.

        In a hint, it must be no lower than the runner-up's either.
        """
        figures = measure(self.best), measure(self.rival)
        assert figures[0] > figures[1], "no better"
        assert self.made or figures[0] >= measure(self.runner_up) - 1e-6, "runner-up"
        return figures

    @cached_property
    def near_the_end(self):
        """Whether a side is within 12 points a player of the line, and 7 more for its crib."""
        reach = 12 * self.rules.seats // self.rules.sides
        dealing = self.rules.side_of(self.state.dealer)
        return any(
            score + reach + 7 * (side == dealing) >= self.rules.length
            for side, score in enumerate(self.state.scores)
        )

    @property
    def has_no_show(self):
        """Whether, in a game of two, a player who needs 1 is certain to peg it.

        Whoever is to lay can end every count only by holding more cards than the other.
        """
        state, other = self.state, 1 - self.seat
        if self.rules.seats > 2:
            return False
        if self.is_throw:
            return self.rules.length - state.scores[state.dealer] == 1
        return self.their_need == 1 and len(state.held[other]) >= len(state.held[self.seat])

    # The play.

    def series(self, option):
        return (*self.state.series, option.move.card)

    def could_hold(self, seat):
        """The unseen cards that no go has ruled out of a seat's hand."""
        count = floor = 0
        for happening in self.state.happenings:
            if isinstance(happening, Laid):
                count = happening.count
            elif happening in (SaidGo(seat), CountEnded()):
                floor = max(floor, 31 - count)
        cards = [card for card in self.unseen if card.pips > floor]
        assert set(self.state.held[seat]) <= set(cards)
        return cards

    def pegs(self, *laid):
        """What the last of these (seat, card) is sure to peg for its side, the go included.

        They are laid in the engine. Each hidden hand of another side is given the lowest card that
        it could hold, which is the one most able to take the go away.
        """
        last_seat, last_card = laid[-1]
        cards = [card for _, card in laid]
        held = []
        for seat, hand in enumerate(self.state.held):
            left = len(hand) - sum(layer == seat for layer, _ in laid)
            if self.rules.side_of(seat) == self.rules.side_of(last_seat) or not left:
                held.append(())
            elif seat == self.seat:
                held.append(tuple(card for card in hand if card not in cards))
            else:
                held.append((min(card for card in self.could_hold(seat) if card not in cards),))
        held[last_seat] = (last_card,)
        state = self.state._replace(
            held=tuple(held),
            series=(*self.state.series, *cards[:-1]),
            turn=last_seat,
            scores=(0,) * self.rules.sides,
        )
        _, happenings = apply(state, Lay(last_seat, last_card))
        return sum(each.points for each in happenings if isinstance(each, Laid | TookGo))

    def takes_the_go(self, option):
        """Whether this very card is sure to be the last of its count, short of 31."""
        room = 31 - count_of(self.series(option))
        cards = [card for card in self.view.held if card != option.move.card]
        cards += [card for seat in self.others for card in self.could_hold(seat)]
        return room > 0 and all(card.pips > room for card in cards)

    @cached_property
    def _replies(self):
        replier = self.others[0]
        assert self.rules.side_of(replier) != self.side
        return {
            one: {
                card: self.pegs((self.seat, one.move.card), (replier, card))
                for card in self.could_hold(replier)
                if count_of((*self.series(one), card)) <= 31
            }
            for one in self.options
        }

    def replies(self, option):
        """Each card that the next player could lay on an option, with what it is sure to peg."""
        return self._replies[option]

    def reply(self, option, name):
        rank = Rank(int(name)) if name.isdecimal() else Rank[name.upper()]
        return next(card for card in self.replies(option) if card.rank is rank)

    # The throw.

    def keep(self, option):
        return tuple(card for card in self.view.dealt if card not in option.move.cards)

    def shows(self, option):
        """The kept hand's points with each starter."""
        return _shows(self.keep(option), self.unseen)

    def cribs(self, option):
        """In a game of two, [starter, points]: the chance that the crib scores so many."""
        return _cribs(cards_in(option), self.unseen, self.own_crib)

    def crib(self, option):
        """The crib's average, whoever it belongs to."""
        if self.rules.seats > 2:
            others = self.rules.round_from(self.seat)[:-1]
            worths = tuple(self.crib_worth(seat) for seat in others)
            return _larger_crib(cards_in(option)[0], self.unseen, worths)
        return float(self.cribs(option).mean(axis=0) @ np.arange(30))

    def crib_worth(self, seat):
        is_theirs = self.rules.side_of(seat) == self.rules.side_of(self.state.dealer)
        return 1 if is_theirs else -1 / (self.rules.sides - 1)

    def parts(self, option):
        """The average points of the hand, the crib and the pegging, each as it counts for us.

        For three or four, the pegging is what is left of Expert's total. So it and the crib are
        only near Expert's own figures, which come from a sample.
        """
        hand = fmean(self.shows(option))
        crib = self.crib_worth(self.seat) * self.crib(option)
        if self.rules.seats > 2:
            return np.array([hand, crib, option.points - hand - crib])
        mine, theirs = self.pegging(option) @ np.arange(self.pegging(option).shape[1])
        return np.array([hand, crib, mine - theirs])

    def gains(self, rival):
        """What the best throw gains on another, by the name of each part."""
        gains = self.parts(self.best) - self.parts(rival)
        return dict(zip(("hand", "crib", "pegging"), gains, strict=True))

    def pegging(self, option):
        """In a game of two, [me or them, points]: the chance of pegging so many with that keep."""
        chances = tables.load().pegging[int(self.own_crib), place_of(self.keep(option))]
        return chances / chances.sum(axis=1, keepdims=True, dtype=float)


@lru_cache(64)
def _shows(keep, starters):
    return tuple(score_show(keep, starter).points for starter in starters)


def _crib_points(cribs, starter):
    """[crib]: the points of cribs given as [card, crib, rank or suit], with one starter."""
    ranks, suits = cribs[..., 0], cribs[..., 1]
    of_its_suit = suits == _numbers(starter)[1]
    nobs = (of_its_suit & (ranks == Rank.JACK - 1)).any(axis=0)
    by_rank = tables.load().show[places_of_fours(ranks), starter.rank - 1]
    return by_rank + nobs + 5 * of_its_suit.all(axis=0)


@lru_cache(64)
def _numbers(card):
    return card.rank - 1, "♣♦♥♠".index(str(card)[-1])


@lru_cache(64)
def _cribs(thrown, unseen, own_crib):
    pairs = list(combinations(unseen, 2))
    cribs = np.array([[_numbers(card) for card in (*thrown, *pair)] for pair in pairs])
    cribs = cribs.swapaxes(0, 1)
    liking = tables.load().throws[int(not own_crib), [place_of(pair) for pair in pairs]]
    rows = []
    for starter in unseen:
        possible = np.array([starter not in pair for pair in pairs])
        weights = liking[possible].astype(float)
        points = _crib_points(cribs[:, possible], starter)
        rows.append(np.bincount(points, weights, minlength=30) / weights.sum())
    return np.array(rows)


@lru_cache(64)
def _larger_crib(thrown, unseen, worths):
    """The average crib for three or four, over every three other ranks and every starter.

    `worths` says what the crib is worth to each other seat, which decides what it likes to throw.
    Of the suits, only the thrown card's own nobs is counted.
    """
    likings = [throwing_habits(worth).throws for worth in worths]
    # With three, the deck gives the last card. The starter, too, is any card.
    likings += [np.ones(13)] * (4 - len(likings))
    drawn = np.indices((13,) * 4).reshape(4, -1)
    left = np.bincount([card.rank - 1 for card in unseen], minlength=13)
    weights = np.ones(drawn.shape[1])
    for place, ranks in enumerate(drawn):
        weights *= likings[place][ranks] * (left[ranks] - (drawn[:place] == ranks).sum(0)).clip(0)
    crib = np.vstack([drawn[:3], np.full_like(drawn[0], thrown.rank - 1)])
    by_rank = np.average(tables.load().show[places_of_fours(crib), drawn[3]], weights=weights)
    of_its_suit = fmean(card.suit == thrown.suit for card in unseen)
    return by_rank + (thrown.rank is Rank.JACK) * of_its_suit
