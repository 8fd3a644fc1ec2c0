"""Puts points into the words that a club player says aloud, in the play and in the show."""

from bot.render.names import Names
from bot.render.words import cards_text, listed, sentence, spelled
from engine.cards import Cards
from engine.happenings import Happening, Heels, Laid, SaidGo, Shown, TookGo
from engine.moves import other
from engine.scoring import OF_A_KIND, Combination, Score, ScoreKind

# How many cards fit on a line of a phone's screen.
_CARDS_BESIDE_HEADING = 6
_CARDS_ON_A_LINE = 9

# What can score in the show, in the order in which it is counted aloud.
_COUNTING_ORDER = (
    ScoreKind.FIFTEEN,
    ScoreKind.PAIR,
    ScoreKind.RUN,
    ScoreKind.FLUSH,
    ScoreKind.NOBS,
)


def commentary(happening: Happening, names: Names, auto_laid: Cards) -> str | None:
    """Return a line about his heels, a go, points in the play, or a card that laid itself.

    Return None for anything else. `auto_laid` holds the cards that were laid without a tap.
    """
    match happening:
        case Heels(seat):
            return f"{names[seat]} turned up a jack: his heels for 2"
        case Laid():
            return _card_commentary(happening, names, auto_laid)
        case SaidGo(seat):
            return f"{names[seat]} said go"
        case TookGo(seat, last_card):
            return f"{names[seat]} {'had last card' if last_card else 'took the go'} for 1"
    return None


def patter(score: Score) -> str:
    """Return a hand's count as it is said: "Fifteen two, fifteen four, and a pair is six."."""
    if not score.points:
        return "Nineteen, as we say: not a point."
    phrases = []
    total = 0
    for kind, combinations in _by_kind(score).items():
        if kind is ScoreKind.FIFTEEN:
            for fifteen in combinations:
                total += fifteen.points
                phrases.append(f"fifteen {spelled(total)}")
        else:
            total += sum(combination.points for combination in combinations)
            phrases.append(f"{_subject_and_verb(kind, len(combinations))} {spelled(total)}")
    if len(phrases) > 1 and not phrases[-1].startswith("fifteen"):
        phrases[-1] = f"and {phrases[-1]}"
    return sentence(", ".join(phrases)) + "."


def breakdown(score: Score) -> list[str]:
    """List every scoring combination with its cards, in lines that a phone need not wrap."""
    text_lines = []
    for kind, combinations in _by_kind(score).items():
        points = sum(combination.points for combination in combinations)
        line = f"{_heading(kind, len(combinations))} for {points}:"
        room = _CARDS_BESIDE_HEADING
        separator = " "
        for combination in combinations:
            if len(combination.cards) > room:
                text_lines.append(line)
                line = ""
                room = _CARDS_ON_A_LINE
                separator = ""
            line += separator + cards_text(combination.cards)
            room -= len(combination.cards)
            separator = " · "
        text_lines.append(line)
    return text_lines


def points_pegged(shown: Shown) -> int:
    """Return what a hand's owner took for it. With muggins that may be less than it is worth."""
    points = shown.score.points
    return points if shown.declared is None else min(shown.declared, points)


def muggins_verdict(shown: Shown, names: Names) -> str | None:
    """Say what a player declared for a hand, and how that turned out. None without muggins."""
    if shown.declared is None:
        return None
    declared = f"{names[shown.seat]} claimed {shown.declared}"
    if shown.muggins:
        return f"{declared}. Muggins! {names[other(shown.seat)]} pegged {shown.muggins}."
    if shown.declared == shown.score.points:
        return f"{declared}: quite right."
    return f"{declared}."


def _card_commentary(laid: Laid, names: Names, auto_laid: Cards) -> str | None:
    """Return a line about a card that laid itself or scored, or None for any other card."""
    if laid.card in auto_laid:
        played = f"{names.whose(laid.seat, capital=True)} {laid.card} laid itself"
    elif laid.points:
        played = f"{names[laid.seat]} played {laid.card}"
    else:
        return None
    reasons = listed([_pegging_phrase(combination) for combination in laid.score.combinations])
    return f"{played}: {reasons}" if reasons else played


def _pegging_phrase(combination: Combination) -> str:
    """Name something that scored in the play, with its points: "a run of three for 3"."""
    match combination.kind:
        case ScoreKind.PAIR:
            name = OF_A_KIND[len(combination.cards)]
        case ScoreKind.RUN:
            name = f"a run of {spelled(len(combination.cards))}"
        case ScoreKind.THIRTY_ONE:
            name = "31"
        case _:
            name = combination.kind.value
    return f"{name} for {combination.points}"


def _by_kind(score: Score) -> dict[ScoreKind, list[Combination]]:
    """Group a hand's combinations in counting order, leaving out the kinds that it lacks."""
    groups = {}
    for kind in _COUNTING_ORDER:
        combinations = [each for each in score.combinations if each.kind is kind]
        if combinations:
            groups[kind] = combinations
    return groups


def _heading(kind: ScoreKind, how_many: int) -> str:
    """Return the word that starts a line of the breakdown, such as "Pair" or "Fifteens"."""
    if kind is ScoreKind.NOBS:
        return "His nobs"
    name = kind.value.capitalize()
    return f"{name}s" if how_many > 1 else name


def _subject_and_verb(kind: ScoreKind, how_many: int) -> str:
    """Return the words said before a running total, such as "a pair is" or "two runs are"."""
    if kind is ScoreKind.NOBS:
        return "his nobs is"
    if how_many > 1:
        return f"{spelled(how_many)} {kind.value}s are"
    return f"a {kind.value} is"
