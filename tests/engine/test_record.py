import random
from pathlib import Path

import pytest

from engine.happenings import Departure, Ending
from engine.log import Entry
from engine.moves import Resign, TimeOut
from engine.record import MAX_BYTES, BadRecord, read_record, verify, write_record
from engine.rules import Rules
from tests.engine.table import EVERY_RULES, FAMILY_RULES, random_record, steps

# Players keep their files, so these must open in every later release. Never write them again.
SAMPLE = (Path(__file__).parents[1] / "cases/game_format_1.txt").read_text(encoding="utf-8")
FORMAT_2 = (Path(__file__).parents[1] / "cases/game_format_2.txt").read_text(encoding="utf-8")


def check(text):
    return verify(read_record(text.encode()))


def test_a_file_in_format_1_verifies():
    record = read_record(SAMPLE.encode())
    assert (record.rules, record.players) == (Rules(61, muggins=True), ("Zoë", 'Bob "the Peg"'))
    assert verify(record).scores == (57, 61)
    assert write_record(record) == SAMPLE


def test_a_file_in_format_2_verifies():
    record = read_record(FORMAT_2.encode())
    assert (record.rules, record.computers) == (Rules(61, seats=3), {2})
    assert record.players == ("Zoë", 'Bob "the Peg"', "Computer (Medium)")
    end = verify(record)
    assert (end.scores, end.departures) == ((57, 61, 38), (Departure(0, Ending.TIMED_OUT),))
    assert write_record(record) == FORMAT_2


def test_a_game_against_the_computer_is_still_written_in_format_1():
    assert write_record(read_record(SAMPLE.encode())._replace(computers=frozenset({1}))) == SAMPLE


@pytest.mark.parametrize("rules", FAMILY_RULES, ids=str)
def test_a_game_with_computers_and_leavers_comes_back_as_it_was_written(rules):
    for number in range(4):
        record = random_record(number, rules, leaving=0.03, computers=frozenset({1}))
        assert check(write_record(record)) == steps(record)[-1].after


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("seats 3", "seats 2", "Line 3: expected `seats 3` or `seats 4`"),
        ("seats 3", "seats 4", "Line 11: expected `player 3` or `computer 3`"),
        ("format 2", "format 1", "Line 3: expected `muggins"),
        ("dealer 2", "dealer 1", "lost the cut"),
        ("dealer 2", "dealer 3", "Line 7: expected `dealer`"),
        ("2 cut", "2 rematch", "Line 7: expected `dealer`, a seat, `cut`"),
        ("player 1", "computer 1", "Move 3 .* the game is over"),
        ("4C 4D", "4D 4C", "changed card: card 16 of deal 1"),
        ("throw 1 JS", "throw 1 JS TD", "Move 3 .* a throw is one card"),
        ("lay 0 3C", "lay 3 3C", "Line 16: .* not a move in a game for 3"),
        ("7H = 0-4-0", "7H = 0-0-4", "it says 0-0-4, but the move makes it 0-4-0"),
        ("7H = 0-4-0", "7H = 0-4", "Line 20: expected a move and the scores, .* 2-0-0"),
    ],
)
def test_a_change_in_format_2_is_named(old, new, named):
    with pytest.raises(BadRecord, match=named):
        check(FORMAT_2.replace(old, new, 1))


@pytest.mark.parametrize("rules", EVERY_RULES + FAMILY_RULES, ids=str)
def test_a_game_comes_back_as_it_was_written(rules):
    record = random_record(1, rules)
    assert read_record(write_record(record).encode()) == record
    assert verify(record) == steps(record)[-1].after


@pytest.mark.parametrize(
    ("leave", "ending"), [(Resign, Ending.RESIGNED), (TimeOut, Ending.TIMED_OUT)]
)
def test_a_game_left_early_verifies(leave, ending):
    record = read_record(SAMPLE.encode())
    record = record._replace(log=(*record.log[:3], Entry(leave(1), (0, 0))))
    assert check(write_record(record)).won.ending is ending


def test_in_a_rematch_either_seat_may_deal_first():
    record = read_record(SAMPLE.encode())
    log = (record.log[0], Entry(Resign(0), (0, 0)))
    assert check(write_record(record._replace(first_dealer=1, cut=False, log=log))).dealer == 1


@pytest.mark.parametrize(
    "name",
    [
        '"\n1. resign 1 = 0-0',
        "a\rb\x85c\u2028d",
        "\x1b[2J\u202e\0\ufeff",
        "\\",
        "",
        " 🂡  x ",
        "\ud800",
    ],
    ids=ascii,
)
def test_a_name_cannot_forge_a_line_or_steer_a_terminal(name):
    record = read_record(SAMPLE.encode())._replace(players=(name, name))
    text = write_record(record)
    assert len(text.splitlines()) == len(SAMPLE.splitlines())
    assert text.replace("\n", "").isprintable()
    assert read_record(text.encode()) == record


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \r\r\n\t"], ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_saved_again_reads_the_same(encoding, newline):
    saved = SAMPLE.strip().replace("\n", newline).encode(encoding)
    assert read_record(saved) == read_record(SAMPLE.encode())


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("seed fd", "seed fe", "seed does not match the fingerprint"),
        ("fingerprint 70", "fingerprint 71", "seed does not match the fingerprint"),
        ("salt 53", "salt 54", "changed card|lost the cut"),
        ("dealer 0", "dealer 1", "lost the cut"),
        ("deal 3C JC", "deal JC 3C", "Move 15 .* changed card: card 1 of deal 2 is JC, .* give 3C"),
        ("AH 8H = 0-0", "AH AH = 0-0", "changed card: card 52 of deal 1"),
        ("AH 8H = 0-0", "AH = 0-0", "has 51 cards"),
        ("4. lay 1 7S", "4. lay 1 KS", r"Move 4 \(lay 1 KS\): illegal move: .* does not hold"),
        ("4. lay 1 7S", "4. lay 0 QC", "Move 4 .* illegal move: .* turn"),
        ("3C = 1-0", "3C = 2-0", "Move 7 .* wrong score: it says 2-0, but the move makes it 1-0"),
        ("muggins on", "muggins off", "Move 11 .* wrong score"),
        ("length 61", "length 121", "not finished"),
        ("81. lay 1 3S = 57-61\n", "", "not finished: .* after move 80"),
        ("57-61\n", "57-61\n82. resign 1 = 57-61", "Move 82 .* the game is over"),
        ("format 1", "format 3", "in format 3.* Upgrade"),
        ("length 61", "length 99", "Line 2: expected `length"),
        ("salt 53", "salt " + "9" * 5000, "Line 6: expected `salt`"),
        ('"Zoë"', '"Zo"ë"', "Line 8: expected `player 0`"),
        ("4. lay 1 7S", "4. lay 1 7X", "Line 13: '7X' is not a card"),
        ("4. lay 1 7S", "4. lay 2 7S", "Line 13: .* is not a move"),
        ("4. lay 1 7S = 0-0", "4. lay 1 7S", "Line 13: expected a move and the scores"),
        ("4. lay 1 7S = 0-0\n", "", "Line 13: expected move 4, not move 5"),
    ],
    ids=lambda text: text[:20],
)
def test_a_change_is_named(old, new, named):
    with pytest.raises(BadRecord, match=named):
        check(SAMPLE.replace(old, new, 1))


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "Line 1: expected `cribbage-bot game"),
        (b"\xff\xfe\x00", "Line 1"),
        (b"cribbage-bot game, format 1\n", "ends after line 1"),
        (SAMPLE.encode().ljust(MAX_BYTES + 1), "over 1 MB"),
        (SAMPLE.encode() + b"82. " + b"x = " * 200_000, "Line 91"),
    ],
    ids=["empty", "picture", "half a letter", "cut short", "too big", "one long line"],
)
def test_what_is_no_game_is_refused(data, named):
    with pytest.raises(BadRecord, match=named):
        read_record(data)


@pytest.mark.parametrize("sample", [SAMPLE, FORMAT_2], ids=["format 1", "format 2"])
def test_a_damaged_byte_is_refused_briefly_or_leaves_the_same_game(sample):
    chance, end = random.Random(1), check(sample)
    for _ in range(300):
        data = bytearray(sample.encode())
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert verify(read_record(bytes(data))) == end
        except BadRecord as error:
            assert len(str(error)) < 200
            assert str(error).isprintable()
