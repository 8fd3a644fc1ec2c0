"""Says what players choose, and replays each game from those choices with the engine alone."""

import random
from dataclasses import dataclass

from engine.game import apply
from engine.happenings import Laid, Shown
from engine.moves import Deal, Declare, Lay, Resign, Throw, TimeOut, read_move
from engine.rules import Rules
from engine.shuffle import cut_winner, deck_for_deal
from engine.state import Phase, opening
from engine.strategy.levels import Level, choose
from engine.views import seat_view


def choice(seed, deal, cards, how_many):
    """Return the cards that a player picks. Only what they see decides it, so faults cannot."""
    return random.Random(f"{seed} {deal} {sorted(cards)}").sample(sorted(cards), how_many)


def count(seed, deal, crib):
    """Return what a player says that their hand or crib is worth."""
    return random.Random(f"{seed} {deal} {crib}").choice([0, 2, 4, 6, 8])


@dataclass
class Replay:
    game: int
    # By seat. The computer's is None.
    players: list
    # The state after each number of moves, from none.
    states: list

    @property
    def end(self):
        return self.states[-1]

    def face_up(self, moves, deal):
        """Return, as text, the cards of a deal that everyone may see after so many moves."""
        states = [state for state in self.states[: moves + 1] if state.deal == deal]
        if not states:
            return set()
        state = states[-1]
        cards = {state.starter, *(state.showing.cards if state.showing else ())}
        for happening in state.happenings:
            if isinstance(happening, Laid):
                cards.add(happening.card)
            elif isinstance(happening, Shown):
                cards.update(happening.cards)
        return {str(card) for card in cards if card}

    def shows(self):
        """Return by deal, for each that has a show, its cards and the number of moves before it."""
        last_states = {}
        for moves, state in enumerate(self.states):
            # With muggins, a game may be called off half way through a show, which is not posted.
            if state.hands_counted and (state.won or not state.showing):
                last_states[state.deal] = moves, state
        shows = {}
        for deal, (moves, state) in last_states.items():
            shown = [each for each in state.happenings if isinstance(each, Shown)]
            cards = {str(card) for each in shown for card in (*each.cards, each.starter)}
            shows[deal] = frozenset(cards), moves
        return shows


def replay(world, game):
    """Replay a game that has begun, and check each stored move against the players' choices."""
    [(secret, salt, dealer, length, muggins)] = world.sql(
        "SELECT seed, salt, first_dealer, length, muggins FROM games WHERE id = ?", game
    )
    players = world.seated(game)
    computers = frozenset(seat for seat, player in enumerate(players) if not player)
    if dealer is None:
        dealer = cut_winner(secret, salt, len(players))
    states = [opening(Rules(length, bool(muggins), len(players)), dealer, computers)]
    for (text,) in world.sql("SELECT move FROM moves WHERE game_id = ? ORDER BY number", game):
        state, move = states[-1], read_move(text)
        if isinstance(move, Deal):
            right = move == Deal(deck_for_deal(secret, salt, state.deal + 1))
        elif isinstance(move, TimeOut):
            right = True  # the watch has judged it
        elif isinstance(move, Resign):
            right = game in players[move.seat].resigned or players[move.seat].forgotten
        else:
            right = _in_any_order(move) == _in_any_order(_chosen(world.seed, state, move.seat))
        world.journal.require(right, "moves", f"game {game}: nobody chose {text:.20}")
        states.append(apply(state, move)[0])
    return Replay(game, players, states)


def _in_any_order(move):
    return {move.seat, *move.cards} if isinstance(move, Throw) else move


def _chosen(seed, state, seat):
    if seat in state.computers or state.has_left(seat):
        return choose(Level.MEDIUM, seat_view(state, seat), random.Random())
    if state.showing:
        return Declare(seat, count(seed, state.deal, state.showing.crib))
    if state.phase is Phase.PLAY:
        cards = {str(card): card for card in state.playable(seat)}
        return Lay(seat, cards[choice(seed, state.deal, cards, 1)[0]])
    cards = {str(card): card for card in state.held[seat]}
    thrown = choice(seed, state.deal, cards, state.rules.cards_thrown)
    return Throw(seat, tuple(cards[text] for text in thrown))
