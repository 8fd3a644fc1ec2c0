from io import BytesIO
from itertools import combinations
from random import Random

import numpy as np
import pytest
from PIL import Image

from benchmarks.pictures import knockout_after, tables_of_a_game
from bot.render.pictures import (
    bracket_picture,
    card_emoji,
    chances_chart,
    hand_picture,
    rating_chart,
    table_picture,
)
from bot.render.pictures.board import draw_board
from bot.render.pictures.canvas import blank
from bot.render.pictures.lettering import can_draw, shortened, width_of, write
from bot.render.pictures.names import drawable_name
from bot.render.pictures.palette import (
    BLUE,
    FELT,
    GOLD,
    MAPLE,
    ORANGE,
    PALETTE,
    PAPER,
    RED,
    SIDE_COLOURS,
    TRAIL_COLOURS,
    palette_index,
)
from bot.render.pictures.pegs import peg
from bot.render.pictures.track import BOARD_WIDTH, Track
from engine.cards import DECK, Suit, from_codes
from engine.game import apply
from engine.happenings import Shown
from engine.moves import Deal, Resign
from engine.rules import LENGTHS, Rules
from engine.scoring import score_show
from engine.state import State
from engine.views import table_view

NAMES = ("Alice", "Bob")


def pixels(data):
    image = Image.open(BytesIO(data))
    assert image.format == "PNG"
    return np.asarray(image.convert("RGB"))


def where(picture, colour):
    """The rows and the columns of the pixels of one colour."""
    return np.nonzero((pixels(picture.data) == colour).all(axis=2))


def show(*hands, starter="5D", scores=(87, 74)):
    """Alice's hand, Bob's hand and Bob's crib, as far as they are given."""
    (card,) = from_codes(starter)
    happenings = tuple(
        Shown(min(at, 1), at == 2, hand, card, score_show(hand, card, at == 2), None, 0, scores)
        for at, hand in enumerate(map(from_codes, hands))
    )
    return table_view(State(Rules(), 1, deal=6, scores=scores, starter=card, happenings=happenings))


def board(length, scores, back_pegs):
    canvas = blank(BOARD_WIDTH, Track(length, len(scores)).height, FELT)
    draw_board(canvas, 0, 0, Rules(length, seats=len(scores)), scores, back_pegs)
    return canvas


def colour_at(canvas, spot, down=0):
    x, y = spot
    return tuple(PALETTE[3 * int(canvas[y + down, x]) :][:3])


@pytest.mark.parametrize("rules", [Rules(), Rules(61), Rules(61, muggins=True)], ids=str)
def test_every_show_of_a_game_is_a_small_picture_of_its_own(rules):
    pictures = [table_picture(table, NAMES) for table in tables_of_a_game(rules, seed=1)]
    assert len({picture.data for picture in pictures}) == len(pictures) > 2
    assert all(len(picture.data) <= 60_000 for picture in pictures)
    assert ["wins" in picture.alt for picture in pictures[-2:]] == [False, True]


def test_the_busiest_table_is_small_and_its_alt_text_is_whole():
    table = show("JC QD KH KS", "JD QH QS KC", "JH JS QC KD", starter="TC", scores=(108, 119))
    picture = table_picture(table, ("W" * 32, "Ж@" * 16))
    assert len(picture.data) <= 60_000
    assert len(picture.alt) <= 1024
    assert picture.alt.endswith("king of diamonds.")


@pytest.mark.parametrize(("seats", "winners"), [(3, " wins"), (4, " win")])
def test_a_larger_table_shows_every_hand(seats, winners):
    names = [letter * 32 for letter in "WXYZ"[:seats]]
    *shows, result = tables_of_a_game(Rules(seats=seats), seed=1)
    for table in shows:
        picture = table_picture(table, names)
        assert len(picture.data) <= 80_000
        assert all(f"{name}'s hand" in picture.alt for name in names)
        assert picture.alt.endswith("s.") and "'s crib" in picture.alt
    side = " and ".join(names[seat] for seat in result.rules.seats_of(result.won.side))
    assert side + winners in table_picture(result, names).alt


@pytest.mark.parametrize("seats", [3, 4])
def test_each_hand_of_a_larger_table_has_a_place_of_its_own(seats):
    table = next(tables_of_a_game(Rules(seats=seats), seed=1))
    steps = [table._replace(happenings=table.show[:shown]) for shown in range(seats + 2)]
    drawn = [pixels(table_picture(step, "ABCD"[:seats]).data) for step in steps]
    changes = [(drawn[at] != drawn[at + 1]).any(axis=2) for at in range(seats + 1)]
    assert all(change.any() for change in changes)
    assert sum(changes).max() == 1


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("name", ["محمد", "\u202eabc", "\u3164", "\u200b" * 32, "W" * 32])
def test_no_name_moves_or_covers_a_number(seats, name):
    *_, table = tables_of_a_game(Rules(seats=seats), seed=1)
    table = table._replace(won=None)
    plain, odd = (table_picture(table, [each] * seats) for each in ("i", name))
    other_scores = table._replace(scores=tuple(score - 1 for score in table.scores))
    scores = pixels(plain.data) != pixels(table_picture(other_scores, ["i"] * seats).data)
    assert (pixels(plain.data) == pixels(odd.data))[scores].all()
    assert np.array_equal(where(plain, GOLD), where(odd, GOLD))
    assert "\u202e" not in odd.alt and odd.alt.count("محمد") == odd.alt.count("\u2068محمد\u2069")


@pytest.mark.parametrize("players", [3, 4, 5, 11, 16, 33, 64])
def test_a_bracket_follows_those_still_in_with_gold(players):
    names = {player: f"Player {player}" for player in range(players)}
    stages = [knockout_after(players, ties, Random(1)) for ties in (0, players // 2, players)]
    pictures = [bracket_picture(knockout, names) for knockout in stages]
    gold = [(where(picture, GOLD)[0] > 80).sum() for picture in pictures]
    assert gold[0] == 0 < min(gold[1:])
    assert pictures[0].alt.endswith(f"{players} of {players} still in.")
    assert pictures[2].alt.endswith(f"Player {stages[2].champion} wins.")
    height, width, _ = pixels(pictures[2].data).shape
    assert height <= 1.3 * width and len(pictures[2].data) <= 80_000


def test_the_alt_text_says_what_the_picture_shows():
    assert table_picture(show("5C 5H 5S JD"), ("Alice", "山田")).alt == (
        "Cribbage board to 121, deal 6: Alice (red) 87, 山田 (blue) 74. "
        "Starter: five of diamonds. "
        "Alice's hand, worth 29: five of clubs, five of hearts, five of spades, jack of diamonds."
    )


def test_a_resignation_before_the_starter_is_the_board_alone():
    state, _ = apply(State(Rules(), dealer=0), Deal(DECK))
    state, _ = apply(state, Resign(0))
    picture = table_picture(table_view(state), NAMES)
    assert picture.alt.endswith("Alice (red) 0, Bob (blue) 0. Bob wins.")
    assert len(pixels(picture.data)) < len(pixels(table_picture(show(), NAMES).data))


def test_each_hand_shown_changes_the_picture_further_to_the_right():
    hands = ("5C 5H 5S JD", "4C 6D 6S KS", "2H 8C TH QH")
    steps = [pixels(table_picture(show(*hands[:shown]), NAMES).data) for shown in range(4)]
    changes = [np.nonzero(steps[at] != steps[at + 1])[1] for at in range(3)]
    assert changes[0].max() < changes[1].min()
    assert changes[1].max() < changes[2].min()


def test_one_picture_leaves_no_mark_on_the_next():
    table = show("5C 5H 5S JD", scores=(3, 9))
    first = table_picture(table, NAMES)
    table_picture(show("AC 2D 3H 4S", "TS JS QD KD", scores=(120, 99)), ("Carol", "Dave"))
    assert table_picture(table, NAMES) == first


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("lanes", [2, 3])
def test_holes_are_apart_and_in_fives(length, lanes):
    track = Track(length, lanes)
    spots = {track.spot(side, hole) for side in range(lanes) for hole in range(-1, length + 1)}
    assert len(spots) == lanes * (length + 1) + 1
    assert min(np.hypot(a[0] - b[0], a[1] - b[1]) for a, b in combinations(spots, 2)) > 12
    gaps = {hole: track.middle(hole + 1)[0] - track.middle(hole)[0] for hole in range(1, 30)}
    assert [hole for hole, gap in gaps.items() if gap > gaps[1]] == [5, 10, 15, 20, 25]


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize(("lanes", "seat"), [(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)])
def test_at_every_score_the_pegs_are_in_their_holes_and_the_trail_ends_there(length, lanes, seat):
    track = Track(length, lanes)
    for score in range(length + 1):
        back = max(score - 3, 0)
        pegs = ([hole if side == seat else 0 for side in range(lanes)] for hole in (score, back))
        canvas = board(length, *pegs)
        pegged = {score, back if score else -1}
        for hole in range(-1, length + 1):
            spot = track.spot(seat, hole)
            if hole in pegged:
                assert colour_at(canvas, spot, down=2) == SIDE_COLOURS[seat]
            elif 1 < hole < length and all(abs(hole - taken) > 1 for taken in pegged):
                lane = TRAIL_COLOURS[seat] if hole < score else MAPLE
                assert colour_at(canvas, spot, down=-7 if seat else 7) in (lane, *SIDE_COLOURS)


@pytest.mark.parametrize(
    ("length", "lanes", "lines"), [(121, 2, [60, 90]), (61, 2, [30]), (121, 3, [])]
)
def test_the_skunk_lines_follow_the_last_skunked_holes(length, lanes, lines):
    track, canvas = Track(length, lanes), board(length, (0,) * lanes, (0,) * lanes)

    def is_dark(hole):
        (x, y), (end_x, end_y) = track.crossing(hole)
        return max(colour_at(canvas, (int(3 * x + end_x) // 4, int(3 * y + end_y) // 4))) < 60

    assert [hole for hole in range(5, length - 1, 5) if is_dark(hole)] == lines


def test_pegs_differ_in_shape_as_well_as_colour():
    circle, square, diamond = (peg(side, 40) % 256 for side in range(3))
    assert circle[27, 27] == circle[37, 37] == palette_index(RED) != circle[40, 40]
    assert square[27, 27] == palette_index(BLUE) == square[40, 40]
    assert diamond[27, 27] == diamond[27, 43] == palette_index(ORANGE) != diamond[37, 37]


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoë Ångström", "Zoë Ångström"),
        ("Zoe\u0308", "Zoë"),
        ("Владимир", "Владимир"),
        ("Νίκος", "Νίκος"),
        ("Nguyễn", "Nguyễn"),
        ("𝓐𝓵𝓲𝓬𝓮", "Alice"),
        ("🎉 Sam 🎉", "Sam"),
        ("太郎 Taro", "Taro"),
        ("a\nb\u202e\x00", "a b"),
        ("x\u0336\u0321\u0489y", "xy"),
        (":-)", ":-)"),
        ("山田太郎", "Blue"),
        ("山田太郎7", "Blue"),
        ("山田(太郎)", "Blue"),
        ("محمد", "Blue"),
        ("🦨", "Blue"),
        ("\u3164", "Blue"),
        ("", "Blue"),
    ],
)
def test_a_name_keeps_only_what_the_font_can_draw(name, drawn):
    assert drawable_name(name, "Blue") == drawn
    assert all(map(can_draw, drawn.replace(" ", "")))


def test_a_long_name_is_cut_to_fit():
    cut = shortened("W" * 32, 28, room=200)
    assert cut.endswith("W…")
    assert width_of(cut, 28) <= 200 < width_of("W" + cut, 28)
    assert shortened("Bob", 28, room=200) == "Bob"


def test_writing_past_the_edge_is_clipped():
    small, large = blank(20, 10, FELT), blank(220, 210, FELT)
    write(small, "Wg", -5, 14, 40, PAPER)
    write(large, "Wg", 95, 114, 40, PAPER)
    assert (small == large[100:110, 100:120]).all()
    assert (small == palette_index(PAPER)).any()


def test_every_card_has_its_own_face():
    assert len({hand_picture((card,), None, None).data for card in DECK}) == len(DECK)


def test_a_counted_hand_sets_its_starter_apart():
    hand, (starter,) = from_codes("2C 4C 6S 8S"), from_codes("TH")
    counted, uncut = hand_picture(hand, starter, 0), hand_picture(hand, None, None)
    assert uncut.alt == "A hand: two of clubs, four of clubs, six of spades, eight of spades."
    assert counted.alt == f"{uncut.alt} Starter: ten of hearts. Total: 0."
    assert where(counted, RED)[1].min() > pixels(uncut.data).shape[1]


def test_every_emoji_is_its_own_light_tile_in_its_suits_colour():
    emojis = {card: card_emoji(card) for card in DECK}
    assert len(set(emojis.values())) == len(DECK)
    for card, data in emojis.items():
        tile = pixels(data)
        assert tile.shape == (128, 128, 3)
        assert (tile == PAPER).all(axis=2).mean() > 0.4
        assert (tile == RED).all(axis=2).any() == (card.suit in (Suit.DIAMONDS, Suit.HEARTS))


@pytest.mark.parametrize(
    "ratings", [[1500, 1500], [1500, 1484.2], [-40, 9000], [1500 + at % 7 * 9 for at in range(400)]]
)
def test_a_rating_chart_draws_any_history(ratings):
    picture = rating_chart(ratings)
    assert f"from {ratings[0]} to {round(ratings[-1])}." in picture.alt
    assert len(np.unique(where(picture, GOLD)[1])) > 650
    assert len(picture.data) <= 60_000


@pytest.mark.parametrize(("chances", "rises"), [([0.1, 0.5, 1], True), ([0.9, 0.5, 0], False)])
def test_the_line_of_chances_runs_from_left_to_right(chances, rises):
    rows, columns = where(chances_chart(chances, [0, 2]), GOLD)
    assert (rows[columns.argmax()] < rows[columns.argmin()]) == rises


@pytest.mark.parametrize("deal_starts", [[], [0], [0, 1]])
def test_one_chance_alone_is_a_level_line(deal_starts):
    picture = chances_chart([0.56], deal_starts)
    rows, columns = where(picture, GOLD)
    assert np.ptp(rows) < 20 < np.ptp(columns)
    assert "from 56% to 56%" in picture.alt
