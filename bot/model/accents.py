"""Takes the accents off letters, for comparing names and for naming files."""

import unicodedata


def without_accents(text: str) -> str:
    """Return the text with plain letters in place of accented ones, as "Sao" for "São"."""
    decomposed = unicodedata.normalize("NFKD", text)
    return "".join(character for character in decomposed if not unicodedata.combining(character))
