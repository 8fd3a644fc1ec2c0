"""Turns the cards in a message's text, such as `5♥`, into the bot's own card emojis.

Until those emojis have been uploaded to Discord, the cards stay as text.
"""

import re

from bot.render.words import AS_TEXT
from engine.cards import DECK, Card

# Both skip a suit that is already marked as text, such as one in a player's name.
_CARD = re.compile(f"(?:10|[2-9AJQK])[♣♦♥♠](?!{AS_TEXT})")
_SUIT = re.compile(f"[♣♦♥♠](?!{AS_TEXT})")


def emoji_name(card: Card) -> str:
    """Return the name that a card's emoji is uploaded under, such as `card_TH` for 10♥."""
    return f"card_{card.code}"


def has_cards(text: str) -> bool:
    """Return whether a text has any card that could be shown as an emoji."""
    return _CARD.search(text) is not None


class Faces:
    """The way that cards are shown: either all 52 as emojis, or all as text."""

    def __init__(self, emoji_ids: dict[str, int] | None = None) -> None:
        """Take the ids of the uploaded emojis, by name.

        They are used only if all 52 are there, because a mixed deck looks broken.
        """
        ids = emoji_ids or {}
        # From a card's text to the markup that shows its emoji.
        self._emojis: dict[str, str] = {}
        if all(emoji_name(card) in ids for card in DECK):
            for card in DECK:
                name = emoji_name(card)
                self._emojis[str(card)] = f"<:{name}:{ids[name]}>"

    def __bool__(self) -> bool:
        """Return whether cards are shown as emojis."""
        return bool(self._emojis)

    def emoji(self, card: Card) -> str | None:
        """Return the markup for a card's emoji, or None if cards are shown as text."""
        return self._emojis.get(str(card))

    def apply(self, text: str) -> str:
        """Return the text with each card replaced by its emoji, if there are emojis.

        Every suit sign that remains is marked as text, so that it is legible on any theme.
        """
        if self._emojis:
            text = _CARD.sub(lambda found: self._emojis[found.group()], text)
        return _SUIT.sub(rf"\g<0>{AS_TEXT}", text)


# Shows every card as text.
TEXT_FACES = Faces()
