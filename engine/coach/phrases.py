"""Writes the small pieces of text that the reasons for throws and for cards share."""

from collections.abc import Iterable

from engine.cards import Card, Rank
from engine.coach.candidates import cards_of
from engine.coach.situation import is_our_crib, points_needed
from engine.coach.trial_lay import Pegs
from engine.moves import Throw
from engine.scoring import OF_A_KIND, Combination, ScoreKind
from engine.strategy.expert import Candidate
from engine.views import SeatView

# A chance this close to 0 or 1 is a certainty with a rounding error.
_CERTAINTY_TOLERANCE = 1e-6


def cards_text(cards: Iterable[Card]) -> str:
    """Return cards with spaces between them, such as "5♥ J♣"."""
    return " ".join(map(str, cards))


def rank_name(rank: Rank) -> str:
    """Return a rank as it is said, such as "5" or "king"."""
    return rank.label if rank.label.isdecimal() else rank.name.lower()


def a_rank(rank: Rank) -> str:
    """Return a rank with its article, such as "a 5", "an 8" or "a king"."""
    article = "an" if rank in (Rank.ACE, Rank.EIGHT) else "a"
    return f"{article} {rank_name(rank)}"


def pegs_text(pegs: Pegs) -> str:
    """Return what a card does in the play, such as "makes 15 and a pair for 4"."""
    clauses = []
    if pegs.score.points:
        names = [_combination_name(combination) for combination in pegs.score.combinations]
        clauses.append(f"makes {' and '.join(names)} for {pegs.score.points}")
    if pegs.go:
        clauses.append(
            f"pegs {pegs.go.points} for the {'last card' if pegs.go.last_card else 'go'}"
        )
    return " and ".join(clauses)


def choosing(option: Candidate) -> str:
    """Return the words that name an option: "throwing 5♥ J♣" or "playing 5♥"."""
    verb = "throwing" if isinstance(option.move, Throw) else "playing"
    return f"{verb} {cards_text(cards_of(option.move))}"


def whose_crib(view: SeatView) -> str:
    """Return "your crib" if it is the seat's or its partner's, and otherwise "their crib"."""
    return "your crib" if is_our_crib(view) else "their crib"


def the_next_player(view: SeatView) -> str:
    """Return the words for the opponent who plays next, as they follow "for"."""
    return "them" if view.table.rules.seats == 2 else "the next player"


def what_both_need(view: SeatView) -> str:
    """Return how far both sides are from winning, such as "you need 8 and they need 20"."""
    needed = points_needed(view)
    they_need = "they need" if view.table.rules.sides == 2 else "the leading opponent needs"
    return f"you need {needed.mine} and {they_need} {needed.theirs}"


def wins_more(best: Candidate, rival: Candidate) -> str:
    """Return a sentence that compares two options' chances of winning the game."""
    return f"your chance to win is {percent(best.chance)}, against {percent(rival.chance)}"


def rounded_chance(chance: float) -> float:
    """Return a chance as every screen writes it: to 0.1%, and 0 or 1 only if it is certain."""
    if min(chance, 1 - chance) < _CERTAINTY_TOLERANCE:
        return round(chance)
    return min(max(round(chance, 3), 0.001), 0.999)


def percent(chance: float) -> str:
    """Return a chance as a percentage, such as "54.3%"."""
    return f"{rounded_chance(chance):.1%}"


def join_sentences(*sentences: str | None) -> str:
    """Join sentences with full stops and capitals, leaving out any that is None.

    The first gets no capital, since it follows a colon. The caller adds the final full stop.
    """
    first, *rest = (sentence for sentence in sentences if sentence)
    return ". ".join([first, *(sentence[0].upper() + sentence[1:] for sentence in rest)])


def _combination_name(combination: Combination) -> str:
    """Return the name of one way to score in the play, such as "15" or "a run of 3"."""
    match combination.kind:
        case ScoreKind.FIFTEEN:
            return "15"
        case ScoreKind.THIRTY_ONE:
            return "31"
        case ScoreKind.PAIR:
            return OF_A_KIND[len(combination.cards)]
        case _:
            return f"a run of {len(combination.cards)}"
