"""Holds the rules of play: `apply` turns a state and a move into the next state."""

from typing import TypeVar

from engine.cards import DECK, Rank
from engine.happenings import (
    CountEnded,
    Departure,
    Ending,
    Happening,
    Heels,
    Laid,
    SaidGo,
    Shown,
    Threw,
    TookGo,
    Won,
)
from engine.moves import Deal, Declare, Lay, Move, Resign, Throw, TimeOut
from engine.rules import HAND_SIZE
from engine.scoring import BEST_HAND, MAX_COUNT, count_of, score_play, score_show
from engine.state import Phase, State, pack_play

T = TypeVar("T")


class IllegalMove(ValueError):
    """The error for a move that the rules forbid. It names no card, so it is safe to log."""


def apply(state: State, move: Move) -> tuple[State, tuple[Happening, ...]]:
    """Make a move, and return the new state and the happenings that followed from the move.

    Everything that needs no choice is done too, such as turning the starter, saying go, and the
    show when there is no muggins. Raise `IllegalMove` if the rules forbid the move.
    """
    if state.won:
        raise IllegalMove("the game is over")
    if isinstance(move, Deal):
        return _deal(state, move), ()
    if not 0 <= move.seat < state.rules.seats:
        raise IllegalMove("there is no such seat at this table")
    already_happened = len(state.happenings)
    state = state._replace(moves=_with_item(state.moves, move.seat, state.moves[move.seat] + 1))
    match move:
        case Throw():
            state = _throw(state, move)
        case Lay():
            state = _lay(state, move)
        case Declare():
            state = _declare(state, move)
        case Resign():
            state = _leave(state, Departure(move.seat, Ending.RESIGNED))
        case TimeOut():
            state = _time_out(state, move)
    # Without muggins the show needs no choices, so it is counted at once.
    while state.phase is Phase.SHOW and not state.rules.muggins:
        state = _score_next_hand(state, declared=None)
    return state, state.happenings[already_happened:]


def _deal(state: State, move: Deal) -> State:
    """Start the next deal. After the first, the deal passes to the left."""
    if state.phase is not Phase.DEAL:
        raise IllegalMove("the last deal is not finished")
    if tuple(sorted(move.deck)) != DECK:
        raise IllegalMove("a deck is the 52 cards, once each")
    rules = state.rules
    size = rules.cards_dealt
    hands = tuple(
        tuple(sorted(move.deck[size * seat : size * (seat + 1)])) for seat in range(rules.seats)
    )
    starter, *undealt = move.deck[size * rules.seats :]
    # Three players throw only three cards, so the deck makes up the crib.
    crib_lacks = HAND_SIZE - rules.seats * rules.cards_thrown
    last_play = pack_play(
        (happening.seat, happening.card)
        for happening in state.happenings
        if isinstance(happening, Laid)
    )
    is_first_deal = state.deal == 0
    return State(
        rules=rules,
        dealer=state.dealer if is_first_deal else state.pone,
        phase=Phase.DISCARD,
        deal=state.deal + 1,
        scores=state.scores,
        back_pegs=state.back_pegs,
        moves=state.moves,
        dealt=hands,
        held=hands,
        thrown=((),) * rules.seats,
        from_deck=tuple(undealt[:crib_lacks]),
        face_down=starter,
        computers=state.computers,
        departures=state.departures,
        past_plays=(*state.past_plays, last_play) if last_play else (),
    )


def _throw(state: State, move: Throw) -> State:
    """Move a seat's cards to the crib, and turn the starter once every seat has thrown."""
    seat = move.seat
    if state.phase is not Phase.DISCARD or state.thrown[seat]:
        raise IllegalMove("that player has already thrown to the crib")
    kept = tuple(card for card in state.held[seat] if card not in move.cards)
    if len(move.cards) != state.rules.cards_thrown or len(kept) != HAND_SIZE:
        cards = "one card" if state.rules.cards_thrown == 1 else "two different cards"
        raise IllegalMove(f"a throw is {cards} from the player's hand")
    state = _add_happening(state, Threw(seat))._replace(
        held=_with_item(state.held, seat, kept),
        thrown=_with_item(state.thrown, seat, tuple(sorted(move.cards))),
    )
    return state if state.to_move else _turn_starter(state)


def _turn_starter(state: State) -> State:
    """Turn the starter face up and begin the play. A jack scores two for the dealer."""
    state = state._replace(phase=Phase.PLAY, starter=state.face_down, turn=state.pone)
    if state.starter and state.starter.rank is Rank.JACK:
        state = _add_happening(state, Heels(state.dealer))
        state = _peg(state, state.dealer, Heels.points)
        return _end_if_pegged_out(state)
    return state


def _lay(state: State, move: Lay) -> State:
    """Lay a card in the play, peg what it scores, and pass the turn."""
    seat = move.seat
    card = move.card
    if state.phase is not Phase.PLAY or state.turn != seat:
        raise IllegalMove("it is not that player's turn to lay a card")
    if card not in state.held[seat]:
        raise IllegalMove("the player does not hold that card")
    if card not in state.playable(seat):
        raise IllegalMove("that card would take the count past 31")
    series = (*state.series, card)
    score = score_play(series)
    rest = tuple(held for held in state.held[seat] if held != card)
    state = state._replace(series=series, held=_with_item(state.held, seat, rest))
    state = _add_happening(state, Laid(seat, card, count_of(series), score))
    state = _peg(state, seat, score.points)
    state = _end_if_pegged_out(state)
    return state if state.won else _pass_turn(state, seat)


def _pass_turn(state: State, last_seat: int) -> State:
    """Give the turn to the next seat that can lay a card, after `last_seat` has laid one.

    A seat that is passed over says go, once in a count, if it holds cards. If nobody can lay,
    the count ends, and `last_seat` scores one for the go unless it made 31.
    """
    if count_of(state.series) == MAX_COUNT:
        return _end_series(state, last_seat)
    for seat in state.rules.round_from(last_seat):
        if state.fitting(seat):
            return state._replace(turn=seat)
        if seat != last_seat and state.held[seat] and seat not in state.said_go:
            state = _add_happening(state, SaidGo(seat))
            state = state._replace(said_go=(*state.said_go, seat))
    state = _add_happening(state, TookGo(last_seat, last_card=not any(state.held)))
    state = _peg(state, last_seat, TookGo.points)
    state = _end_if_pegged_out(state)
    return state if state.won else _end_series(state, last_seat)


def _end_series(state: State, last_seat: int) -> State:
    """Start the count again from 0, led by the next seat with cards, or start the show."""
    state = _add_happening(state, CountEnded())
    for seat in state.rules.round_from(last_seat):
        if state.held[seat]:
            return state._replace(phase=Phase.PLAY, series=(), said_go=(), turn=seat)
    return state._replace(phase=Phase.SHOW, series=(), said_go=(), turn=last_seat)


def _declare(state: State, move: Declare) -> State:
    """Count the hand or crib that is showing, given what its owner says that it is worth."""
    if state.phase is not Phase.SHOW or state.to_move != (move.seat,):
        raise IllegalMove("it is not that player's turn to count")
    if not 0 <= move.points <= BEST_HAND:
        raise IllegalMove("a hand counts from 0 to 29")
    return _score_next_hand(state, move.points)


def _score_next_hand(state: State, declared: int | None) -> State:
    """Count the next hand of the show, or the crib, and peg its points.

    `declared` is the player's own count with muggins, and None without. They peg the lower of that
    and the true score, and the opponent pegs the difference.
    """
    showing = state.showing
    starter = state.starter
    assert showing and starter
    seat, crib, cards = showing
    score = score_show(cards, starter, crib)
    stated = score.points if declared is None else declared
    state = _peg(state, seat, min(stated, score.points))
    # A player who has pegged out owes no muggins.
    pegged_out = state.rules.length in state.scores
    muggins = 0 if pegged_out else abs(stated - score.points)
    state = _peg(state, state.rules.seat_after(seat), muggins)
    shown = Shown(seat, crib, cards, starter, score, declared, muggins, state.scores)
    state = _add_happening(state, shown)
    state = state._replace(
        hands_counted=state.hands_counted + 1, phase=Phase.DEAL if crib else Phase.SHOW
    )
    return _end_if_pegged_out(state)


def _time_out(state: State, move: TimeOut) -> State:
    """Take out a player who ran out of time, if the game was waiting for them."""
    if state.rules.seats == 2 and state.to_move != (move.seat,):
        raise IllegalMove("only a player who alone owes a move can run out of time")
    if move.seat not in state.to_move:
        raise IllegalMove("only a player who owes a move can run out of time")
    return _leave(state, Departure(move.seat, Ending.TIMED_OUT))


def _leave(state: State, departure: Departure) -> State:
    """Record that a person has left, and end the game if that decides it."""
    if state.has_left(departure.seat):
        raise IllegalMove("that player has already left")
    state = state._replace(departures=(*state.departures, departure))
    # Between two, leaving always ends the game, and `Won` tells of it.
    if state.rules.seats > 2:
        state = _add_happening(state, departure)
    side = _winner_by_default(state)
    return state if side is None else _win(state, side, departure.ending)


def _winner_by_default(state: State) -> int | None:
    """Return the side that wins because others have left, or None if the game goes on.

    A side wins when everyone on the other sides has left. The game also ends when only the computer
    is playing. Then the highest score wins, among the sides that nobody left if there are any.
    """
    rules = state.rules
    gone = {departure.seat for departure in state.departures}
    # The sides are listed in the order of the show, because the first of them wins a tie.
    show_order = rules.round_from(state.dealer)
    sides = [rules.side_of(seat) for seat in show_order[: rules.sides]]
    remaining = [side for side in sides if not gone.issuperset(rules.seats_of(side))]
    if len(remaining) == 1:
        return remaining[0]
    a_person_still_plays = len(gone | state.computers) < rules.seats
    if a_person_still_plays:
        return None
    complete = [side for side in sides if gone.isdisjoint(rules.seats_of(side))]
    candidates = complete if complete else sides
    return max(candidates, key=lambda side: state.scores[side])


def _peg(state: State, seat: int, points: int) -> State:
    """Add points to the score of a seat's side, which stops at the winning score."""
    if not points:
        return state
    side = state.rules.side_of(seat)
    score = state.scores[side]
    return state._replace(
        scores=_with_item(state.scores, side, min(score + points, state.rules.length)),
        back_pegs=_with_item(state.back_pegs, side, score),
    )


def _end_if_pegged_out(state: State) -> State:
    """End the game if a side has reached the winning score."""
    if state.rules.length in state.scores:
        return _win(state, state.scores.index(state.rules.length), Ending.PEGGED_OUT)
    return state


def _win(state: State, side: int, ending: Ending) -> State:
    """End the game with this side as the winner."""
    runner_up = max(score for loser, score in enumerate(state.scores) if loser != side)
    won = Won(side, ending, state.rules.margin(state.scores[side], runner_up))
    return _add_happening(state, won)._replace(phase=Phase.OVER, won=won)


def _add_happening(state: State, happening: Happening) -> State:
    return state._replace(happenings=(*state.happenings, happening))


def _with_item(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    """Return a copy of a tuple, with the item at `index` replaced by `value`."""
    return (*values[:index], value, *values[index + 1 :])
