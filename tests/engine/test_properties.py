"""What holds at every step of random games, under every set of house rules and at every size."""

from contextlib import suppress

import pytest

from engine.cards import DECK
from engine.game import IllegalMove, apply
from engine.happenings import Heels, Laid, SaidGo, Shown, TookGo, Won
from engine.log import Entry, replay
from engine.moves import Deal, Lay, read_move, write_move
from engine.scoring import count_of
from engine.state import Phase, opening
from engine.views import table_view
from tests.engine.table import EVERY_RULES, FAMILY_RULES, happenings_of, random_record, steps


@pytest.fixture(scope="module", params=EVERY_RULES + FAMILY_RULES, ids=str)
def games(request):
    return [steps(random_record(number, request.param)) for number in range(30)]


def every_step(games):
    return (step for game in games for step in game)


def test_cards_are_conserved(games):
    for _, move, after, _ in every_step(games):
        if isinstance(move, Deal):
            deck = move.deck
        seats = after.rules.seats
        size = 6 if seats == 2 else 5
        for seat in range(seats):
            laid = [
                happening.card for happening in happenings_of(after, Laid) if happening.seat == seat
            ]
            owned = [*after.held[seat], *after.thrown[seat], *laid]
            assert sorted(owned) == sorted(deck[size * seat : size * seat + size])
        assert after.starter == (deck[size * seats] if all(after.thrown) else None)
        if all(after.thrown):
            thrown = {each for cards in after.thrown for each in cards}
            assert set(after.crib) == thrown | ({deck[16]} if seats == 3 else set())


def test_the_count_never_passes_31(games):
    for before, move, after, happened in every_step(games):
        assert count_of(after.series) <= 31
        if isinstance(move, Lay):
            assert happened[0].count == count_of(before.series) + move.card.pips <= 31


def test_scores_never_fall(games):
    for before, _, after, _ in every_step(games):
        assert all(was <= now for was, now in zip(before.scores, after.scores, strict=True))


def awards(happening):
    match happening:
        case Heels(seat):
            return [(seat, 2)]
        case TookGo(seat):
            return [(seat, 1)]
        case Laid(seat, score=score):
            return [(seat, score.points)]
        case Shown(seat, score=score, declared=declared, muggins=muggins):
            pegged = score.points if declared is None else min(declared, score.points)
            return [(seat, pegged), (seat + 1, muggins)]
    return []


def test_every_point_has_its_happening_and_the_game_stops_at_the_first_to_reach_the_end(games):
    for game in games:
        end = game[-1].after
        scores = [0] * end.rules.sides
        *earlier, last = (happening for step in game for happening in step.happenings)
        for happening in earlier:
            assert max(scores) < end.rules.length
            for seat, points in awards(happening):
                scores[seat % len(scores)] += points
        assert isinstance(last, Won)
        assert sorted(scores)[-2] < end.rules.length <= scores[last.side]
        assert end.scores == tuple(min(score, end.rules.length) for score in scores)


def test_the_deal_passes_left(games):
    for game in games:
        dealers = [step.after.dealer for step in game if isinstance(step.move, Deal)]
        first, seats = game[0].before.dealer, game[0].before.rules.seats
        assert dealers == [(first + number) % seats for number in range(len(dealers))]


def test_whoever_owes_a_card_has_one_to_lay_and_no_other_card_is_accepted(games):
    for state in (step.after for step in every_step(games[:2])):
        accepted = {seat: [] for seat in range(state.rules.seats)}
        for seat in accepted:
            for each in DECK:
                with suppress(IllegalMove):
                    apply(state, Lay(seat, each))
                    accepted[seat].append(each)
            assert tuple(accepted[seat]) == state.playable(seat)
            assert bool(accepted[seat]) == (state.phase is Phase.PLAY and seat in state.to_move)
            assert state.forced(seat) == (accepted[seat][0] if len(accepted[seat]) == 1 else None)


def test_next_up_lays_next_unless_it_says_go_or_the_count_ends(games):
    for before, move, after, happened in every_step(games):
        expected = table_view(before).next_up
        if not isinstance(move, Lay):
            assert expected is None
        elif after.series and not after.won and SaidGo(expected) not in happened:
            alone = expected is None or expected in before.said_go
            assert after.turn == (move.seat if alone else expected)


def test_a_move_counts_only_for_the_seat_that_made_it(games):
    for before, move, after, _ in every_step(games):
        seats = range(after.rules.seats)
        made = [after.moves[seat] - before.moves[seat] for seat in seats]
        assert made == [not isinstance(move, Deal) and move.seat == seat for seat in seats]


def test_the_log_as_text_replays_to_the_same_states(games):
    for game in games[:10]:
        start = opening(game[0].before.rules, game[0].before.dealer)
        log = [Entry(read_move(write_move(step.move)), step.after.scores) for step in game]
        assert list(replay(start, log)) == game
