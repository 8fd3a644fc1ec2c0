"""Expert's search of the play, to the last card, against every hand that the opponent may hold.

A *node* is a position as I, the searcher, would see it, with a weight for each hand of ranks that
the opponent could have there. So I make one choice for all the hands that I cannot tell apart,
while the opponent lays cards by a mix of `styles`. Turns strictly alternate: a player who cannot
lay a card passes, and a second pass in a row ends the count.

The search is written for speed, in these ways:

- Nodes go through numpy in batches, so every step works on arrays with a row for each node.
- A *payoff* is two figures kept in one complex number, so that one search gives both. I choose by
  the real part, and the imaginary part is only carried along the same lines of play.
- The points that each of us has pegged during the search are kept in one integer, called `pegged`:
  mine * PEG_LIMIT + theirs. Scoring is then one look-up in a table.
- An array of booleans is also used as 0s and 1s: as the one point for a go, or as a factor that
  zeroes some weights.
"""

from typing import NamedTuple

import numpy as np

from engine.strategy.ranks import (
    ADD,
    COUNTS,
    HAND_SIZE,
    HANDS,
    OF_SIZE,
    RANKS,
    Array,
    places_with_rank_added,
)
from engine.strategy.styles import STRANGER, StyleMix
from engine.strategy.tables import FRESH, PASS, Tables

# Each player's points from here on are counted from 0 to one less than this, and stop there.
PEG_LIMIT = 24
# One card pegs 0 to 15 points.
_CARD_TOTALS = 16
# The most weights taken through a turn at once, which bounds the memory that a search needs.
_MOST_WEIGHTS = 25_000

# [hand's number, rank or PASS]: whether the hand has that rank. No hand has PASS.
_HOLDS = np.pad(COUNTS > 0, ((0, 0), (0, 1)))
# [hand's number]: how many cards it has.
_SIZE = COUNTS.sum(axis=1)
# [hand's number]: its lowest rank, or PASS if it is empty.
_LOWEST = np.array([min(hand, default=PASS) for hand in HANDS])
# [hand's number, rank or PASS]: the hand with that rank taken out, which is ADD in reverse. A hand
# that does not have the rank stays as it is.
_WITHOUT = np.repeat(np.arange(len(HANDS))[:, None], RANKS + 1, axis=1)
_WITHOUT[ADD, np.arange(RANKS)] = np.arange(len(ADD))[:, None]
# For each size, [rank, hand of that size]: the place of the hand that the two make together.
_WITH_RANK = [places_with_rank_added(size).T.copy() for size in range(HAND_SIZE)]


class Position(NamedTuple):
    """The play so far, as I see it."""

    their_role: int
    series: int
    # The numbers of two hands of ranks: the cards that I still hold, and those that they have laid.
    held: int
    they_laid: int
    # [hand of as many ranks as they still hold]: the chance that it is theirs.
    weights: Array
    styles: StyleMix = STRANGER

    @property
    def their_cards_left(self) -> int:
        """How many cards the opponent still holds."""
        return HAND_SIZE - len(HANDS[self.they_laid])


class Stakes(NamedTuple):
    """What each way for the play to end is worth to me."""

    # [points that I peg, points that they peg, their show]: a complex number, whose real part is
    # the figure to make as large as possible, and whose imaginary part is a figure to report.
    payoff: Array
    # [four ranks]: their show with that hand, as an index for the last axis of `payoff`.
    shows: Array
    # The points that I need to win, and that they need. Once either has them, nobody scores more.
    needs: tuple[int, int] = (PEG_LIMIT, PEG_LIMIT)


class _Nodes(NamedTuple):
    """A batch of nodes. Each field is [node], except for `weights`."""

    series: Array
    held: Array
    they_laid: Array
    pegged: Array
    # Whether the last turn was a pass. Another then ends the count, unless it is at zero.
    passed: Array
    # [node, hand that they still hold]: the chance that they have it and play their way to here.
    weights: Array

    def pick(self, rows: Array) -> "_Nodes":
        """Return a batch of the nodes at these indexes, which may repeat."""
        return _Nodes._make(field.take(rows, axis=0) for field in self)


def lay_values(tables: Tables, position: Position, stakes: Stakes) -> dict[int, complex]:
    """Return the average payoff of each rank that I can lay now, with my best play after it."""
    ranks = np.flatnonzero(_HOLDS[position.held] & tables.fits[position.series])
    root_for_each_rank = _root(position).pick(np.zeros_like(ranks))
    search = _Search(tables, position, stakes)
    values = search.i_lay_or_pass(root_for_each_rank, ranks, position.their_cards_left)
    return {int(rank): complex(value) for rank, value in zip(ranks, values, strict=True)}


def waiting_value(tables: Tables, position: Position, stakes: Stakes) -> complex:
    """Return the average payoff of a position in which it is the opponent's turn."""
    search = _Search(tables, position, stakes)
    return complex(search.their_turn(_root(position), position.their_cards_left)[0])


def _root(position: Position) -> _Nodes:
    """Return a batch of one node, where the search starts."""
    weights = (position.weights / position.weights.sum()).astype(np.float32)
    return _Nodes(
        series=np.array([position.series]),
        held=np.array([position.held]),
        they_laid=np.array([position.they_laid]),
        pegged=np.array([0]),
        passed=np.array([False]),
        weights=weights[None, :],
    )


def _scoring_tables(needs: tuple[int, int]) -> tuple[Array, Array]:
    """Return two tables [pegged, points]: its new value when I score so many, and when they do."""
    my_need, their_need = needs
    mine, theirs = np.divmod(np.arange(PEG_LIMIT**2)[:, None], PEG_LIMIT)
    game_goes_on = (mine < my_need) & (theirs < their_need)
    points = np.arange(_CARD_TOTALS) * game_goes_on
    after_mine = np.minimum(mine + points, PEG_LIMIT - 1) * PEG_LIMIT + theirs
    after_theirs = mine * PEG_LIMIT + np.minimum(theirs + points, PEG_LIMIT - 1)
    return after_mine, after_theirs


def _at(table: Array, rows: Array, columns: Array | int) -> Array:
    """Return `table[rows, columns]`. Taking from the flattened table is several times as fast."""
    cells: Array = np.multiply(rows, table.shape[1], dtype=np.intp) + columns
    return table.take(cells)


def _by_rank(table: Array, nodes: _Nodes) -> Array:
    """Return [node, rank] from a table of [series, rank or PASS]."""
    return table.take(nodes.series, axis=0)[:, :RANKS]


def _row_sums(values: Array) -> Array:
    """Return `values.sum(axis=1)`. For short rows, einsum is faster."""
    sums: Array = np.einsum("nc->n", values)
    return sums


class _Search:
    """One search, whose methods call each other turn by turn until the cards run out.

    Each method takes a batch of nodes, in all of which the opponent holds `their_cards` cards. It
    returns [node]: the payoff against each hand that they may hold, times its weight, added up.
    When they hold one card, a hand's place is its rank, so the weights are [node, rank].
    """

    def __init__(self, tables: Tables, position: Position, stakes: Stakes) -> None:
        self.tables = tables
        self.their_role = position.their_role
        self.styles = position.styles
        self.after_mine, self.after_theirs = _scoring_tables(stakes.needs)
        # As `after_mine`, for the play's last card and its points from `Tables.last_pegs`. Zero
        # there is a card that does not fit: they take a go, and then my card scores 1 alone.
        self.after_my_last = self.after_mine.copy()
        self.after_my_last[:, 0] = self.after_mine[self.after_theirs[:, 1], 1]
        # [pegged, their show]
        self.payoff = stakes.payoff.reshape(PEG_LIMIT**2, -1)
        # [hand's number]: their show. The padding turns a table by place into one by number.
        padding = np.zeros(OF_SIZE[HAND_SIZE].start, np.uint8)
        self.shows = np.concatenate([padding, stakes.shows])
        # [number of the three ranks that they have laid, last rank]: their show.
        self.shows_by_last_card = self.shows[ADD]

    def my_turn(self, nodes: _Nodes, their_cards: int) -> Array:
        """Try each rank that I can lay, or pass if there is none, and take the best payoff."""
        lowest = _LOWEST.take(nodes.held)
        can_lay = _at(self.tables.fits, nodes.series, lowest)
        one_card_at_most = nodes.held.max() < OF_SIZE[2].start
        if one_card_at_most:
            return self.i_lay_or_pass(nodes, np.where(can_lay, lowest, PASS), their_cards)
        # [node, rank or PASS]
        legal = _HOLDS.take(nodes.held, axis=0) & self.tables.fits.take(nodes.series, axis=0)
        legal[:, PASS] = ~can_lay
        # [child]: there is one for each legal move, and those of one node are next to each other.
        parents, ranks = np.divmod(np.flatnonzero(legal), RANKS + 1)
        values = self.i_lay_or_pass(nodes.pick(parents), ranks, their_cards)
        first_children = parents.searchsorted(np.arange(len(legal)))
        # This is the greatest value among each node's children. numpy orders complex numbers by the
        # real part first, so the imaginary part comes along from the same child.
        return np.maximum.reduceat(values, first_children)

    def i_lay_or_pass(self, nodes: _Nodes, ranks: Array, their_cards: int) -> Array:
        """Make my move in each node, and go on to their turn. `ranks` is [node]: a rank or PASS."""
        passing = ranks == PASS
        # With no cards, they pass without being asked.
        count_ends = passing & (nodes.passed | (their_cards == 0)) & (nodes.series != FRESH)
        # The go is mine if they passed first, and otherwise it is for their last card.
        my_go = count_ends & nodes.passed
        points = _at(self.tables.pegs, nodes.series, ranks) + my_go
        pegged = _at(self.after_mine, nodes.pegged, points)
        if their_cards == 0:
            their_go = count_ends & ~nodes.passed
            pegged = _at(self.after_theirs, pegged, their_go)
        children = _Nodes(
            series=np.where(count_ends, FRESH, _at(self.tables.follows, nodes.series, ranks)),
            held=_at(_WITHOUT, nodes.held, ranks),
            they_laid=nodes.they_laid,
            pegged=pegged,
            passed=passing,
            weights=nodes.weights,
        )
        return self.their_turn(children, their_cards)

    def their_turn(self, nodes: _Nodes, their_cards: int) -> Array:
        """Hand each node to the method that suits the number of cards that each of us holds."""
        if nodes.weights.size > _MOST_WEIGHTS:
            batch_count = nodes.weights.size // _MOST_WEIGHTS + 1
            batches = np.array_split(np.arange(len(nodes.held)), batch_count)
            return np.concatenate(
                [self.their_turn(nodes.pick(rows), their_cards) for rows in batches]
            )
        if their_cards > 1:
            return self._they_choose(nodes, their_cards)
        my_cards = _SIZE.take(nodes.held)
        if their_cards == 1:
            cases = [
                (my_cards == 0, self._only_their_card_left),
                (my_cards == 1, self._one_card_each),
                (my_cards > 1, self._they_have_one_card),
            ]
        else:
            # Nodes where I have one card get a batch of their own, for which `my_turn` is faster.
            cases = [
                (my_cards == 0, self._no_cards_left),
                (my_cards == 1, self._they_have_no_cards),
                (my_cards > 1, self._they_have_no_cards),
            ]
        values = np.empty(len(my_cards), self.payoff.dtype)
        for applies, method in cases:
            rows = np.flatnonzero(applies)
            if len(rows) == len(my_cards):
                return method(nodes)  # This saves copying the whole batch.
            if len(rows):
                values[rows] = method(nodes.pick(rows))
        return values

    def _they_choose(self, nodes: _Nodes, their_cards: int) -> Array:
        """Share each hand's weight among the cards that they may lay from it, by their styles."""
        # [rank laid, the rest of their hand]: the place of the whole hand.
        whole_hands = _WITH_RANK[their_cards - 1]
        # [node, rank laid, the rest of their hand]
        weights = np.zeros((len(nodes.series), *whole_hands.shape), np.float32)
        for style, share in self.styles.items():
            # A card's chance is its liking [node, rank] times its habit [rank, hand], divided by
            # the total of those products [node, hand] over the hand's cards.
            liking = style.liking(self.tables, self.their_role, their_cards, nodes.series)
            habit = style.habit(self.tables, self.their_role, OF_SIZE[their_cards]).T.copy()
            # einsum, unlike a matrix product, never starts threads.
            total = np.einsum("nr,rh->nh", liking, habit)
            # This is the same in every style. Adding it to the total avoids dividing by zero.
            nothing_fits = total == 0
            laying = (share * nodes.weights / (total + nothing_fits)).take(whole_hands, axis=1)
            laying *= _at(habit, np.arange(RANKS)[:, None], whole_hands)
            laying *= liking[:, :, None]
            weights += laying
        if_they_pass = self._they_pass(nodes, nodes.weights * nothing_fits, their_cards)
        values: Array = self._they_lay(nodes, weights, their_cards) + if_they_pass
        return values

    def _they_have_one_card(self, nodes: _Nodes) -> Array:
        """Let them lay their last card if it fits, and otherwise pass."""
        fitting = nodes.weights * _by_rank(self.tables.fits, nodes)
        if_they_pass = self._they_pass(nodes, nodes.weights - fitting, their_cards=1)
        # The new axis is the rest of their hand, which can only be empty.
        values: Array = self._they_lay(nodes, fitting[:, :, None], their_cards=1) + if_they_pass
        return values

    def _they_lay(self, nodes: _Nodes, weights: Array, their_cards: int) -> Array:
        """Follow each rank that they may lay. `weights` is [node, rank, the rest of their hand]."""
        # From here on there is a row for each node and rank, and a child for each that has weight.
        values = np.zeros(len(weights) * RANKS, self.payoff.dtype)
        weights = weights.reshape(len(values), -1)
        rows = np.flatnonzero(_row_sums(weights) > 0)
        if len(rows):
            parents, ranks = np.divmod(rows, RANKS)
            series = nodes.series.take(parents)
            points = _at(self.tables.pegs, series, ranks)
            children = _Nodes(
                series=_at(self.tables.follows, series, ranks),
                held=nodes.held.take(parents),
                they_laid=_at(ADD, nodes.they_laid.take(parents), ranks),
                pegged=_at(self.after_theirs, nodes.pegged.take(parents), points),
                passed=np.zeros(len(rows), bool),
                weights=weights.take(rows, axis=0),
            )
            values[rows] = self.my_turn(children, their_cards - 1)
        return _row_sums(values.reshape(-1, RANKS))

    def _they_pass(self, nodes: _Nodes, weights: Array, their_cards: int) -> Array:
        """Follow their pass. `weights` is [node, hand], and zero where a card of the hand fits."""
        values = np.zeros(len(weights), self.payoff.dtype)
        rows = np.flatnonzero(_row_sums(weights) > 0)
        if len(rows):
            parents = nodes._replace(weights=weights).pick(rows)
            # If I have just passed too, the count ends, and the go is theirs.
            their_go = parents.passed
            children = _Nodes(
                series=np.where(their_go, FRESH, parents.series),
                held=parents.held,
                they_laid=parents.they_laid,
                pegged=_at(self.after_theirs, parents.pegged, their_go),
                passed=~their_go,
                weights=parents.weights,
            )
            values[rows] = self.my_turn(children, their_cards)
        return values

    def _they_have_no_cards(self, nodes: _Nodes) -> Array:
        """Give the turn back to me. That counts as their pass, unless the count has just ended."""
        return self.my_turn(nodes._replace(passed=nodes.series != FRESH), their_cards=0)

    def _no_cards_left(self, nodes: _Nodes) -> Array:
        """End the play after my last card, which scores 1 unless it made 31."""
        last_card_point = nodes.series != FRESH
        pegged = _at(self.after_mine, nodes.pegged, last_card_point)
        values: Array = _at(self.payoff, pegged, self.shows[nodes.they_laid]) * nodes.weights[:, 0]
        return values

    # Nearly every line of play ends in one of the next two ways. They score all 13 ranks that the
    # opponent's last card could have side by side, as [node, rank], without making more nodes.

    def _only_their_card_left(self, nodes: _Nodes) -> Array:
        """End the play with their last card."""
        points = _by_rank(self.tables.last_pegs, nodes)
        pegged = _at(self.after_theirs, nodes.pegged[:, None], points)
        # If it does not fit, whoever laid last takes a go, and then their card scores 1 alone.
        after_go = np.where(
            nodes.passed, self.after_theirs[nodes.pegged, 1], self.after_mine[nodes.pegged, 1]
        )
        np.copyto(pegged, self.after_theirs[after_go, 1][:, None], where=points == 0)
        return self._final_payoffs(nodes, pegged, nodes.weights)

    def _one_card_each(self, nodes: _Nodes) -> Array:
        """End the play with their last card and then mine, or let them pass if theirs won't fit."""
        fitting = nodes.weights * _by_rank(self.tables.fits, nodes)
        pegged = _at(self.after_theirs, nodes.pegged[:, None], _by_rank(self.tables.pegs, nodes))
        series = _by_rank(self.tables.follows, nodes)
        my_points = _at(self.tables.last_pegs, series, _LOWEST[nodes.held, None])
        if_they_lay = self._final_payoffs(
            nodes, _at(self.after_my_last, pegged, my_points), fitting
        )
        values: Array = if_they_lay + self._they_pass(nodes, nodes.weights - fitting, their_cards=1)
        return values

    def _final_payoffs(self, nodes: _Nodes, pegged: Array, weights: Array) -> Array:
        """Add up finished plays' payoffs. `pegged` and `weights` are [node, their last rank]."""
        payoffs = _at(self.payoff, pegged, self.shows_by_last_card.take(nodes.they_laid, axis=0))
        payoffs *= weights
        return _row_sums(payoffs)
