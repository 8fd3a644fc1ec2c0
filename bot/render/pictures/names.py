"""Prepares players' names, in any script, for drawing in a picture and for its alt text."""

import unicodedata

from bot.render.pictures.lettering import can_draw
from bot.render.words import (
    END_ISOLATE,
    START_ISOLATE,
    has_right_to_left,
    without_control_characters,
)

# The first letters of Unicode's categories for controls and for combining marks, such as accents.
_UNDRAWN_CATEGORIES = "CM"


def alt_text_name(name: str) -> str:
    """Return a name for a picture's alt text, where it must not reorder the numbers beside it.

    Unlike a name in a message, it loses its joiners too, and gets no left-to-right marks.
    """
    name = without_control_characters(name)
    return f"{START_ISOLATE}{name}{END_ISOLATE}" if has_right_to_left(name) else name


def drawable_name(name: str, stand_in: str) -> str:
    """Return the name without the characters that the bundled font lacks.

    Return `stand_in` instead if that leaves nothing, or under half of the letters and digits.
    """
    # NFKC turns decorative alphabets and full-width letters into plain ones.
    plain = unicodedata.normalize("NFKC", name)
    drawable = "".join(_drawable_character(character) for character in plain)
    kept = " ".join(drawable.split())
    if kept and _count_letters_and_digits(kept) >= _count_letters_and_digits(plain) / 2:
        return kept
    return stand_in


def _drawable_character(character: str) -> str:
    """Return the character if the font has it, or else the same without accents, or else ""."""
    if character.isspace():
        return " "
    if unicodedata.category(character)[0] in _UNDRAWN_CATEGORIES:
        return ""
    if can_draw(character):
        return character
    # NFD splits a character into its base letter and then its accents.
    without_accents = unicodedata.normalize("NFD", character)[0]
    return without_accents if can_draw(without_accents) else ""


def _count_letters_and_digits(text: str) -> int:
    return sum(1 for character in text if character.isalnum())
