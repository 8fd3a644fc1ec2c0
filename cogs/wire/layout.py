"""Turns a `Message` of bot/render/ into the components that discord.py sends."""

from io import BytesIO
from typing import Any, NamedTuple

import discord
from discord import ui

from bot.render.faces import TEXT_FACES, Faces
from bot.render.message import Button, Divider, Download, Menu, Message, MessagePart, Row
from bot.render.pictures import Picture
from bot.render.words import discord_length

# The most characters in a Components V2 message, and in a plain one.
MOST_TEXT = 4000
MOST_CONTENT = 2000
# The most rows of buttons under a plain message.
_MOST_ROWS = 5


class Layout(NamedTuple):
    """A message in discord.py's terms."""

    content: str | None
    view: ui.LayoutView | ui.View
    files: list[discord.File]
    mentions: discord.AllowedMentions

    @property
    def edit(self) -> dict[str, Any]:
        """The arguments for an edit. A content of None is what lets a plain message become V2.

        Discord may refuse an edit that names a file without uploading it.
        """
        return self._common | ({"attachments": self.files} if self.files else {})

    @property
    def post(self) -> dict[str, Any]:
        """The arguments for a new message, which leave out whatever is empty."""
        given = {name: value for name, value in self._common.items() if value}
        return given | {"files": self.files}

    @property
    def _common(self) -> dict[str, Any]:
        return {"content": self.content, "view": self.view, "allowed_mentions": self.mentions}

    @property
    def silent(self) -> bool:
        """Whether it should notify nobody, which is so unless it pings someone."""
        return not (self.mentions.users or self.mentions.roles)


def lay_out(message: Message, faces: Faces) -> Layout:
    """Return a message's layout, with its cards shown by these faces where there is room."""
    texts = [part for part in message.parts if isinstance(part, str)]
    mentions = discord.AllowedMentions.none()
    if message.pings:
        mentions.users = [discord.Object(user_id) for user_id in message.pings]
    if message.pings_role:
        mentions.roles = [discord.Object(message.pings_role)]
    if message.plain:
        # A notification would spell an emoji out by its name, so only the buttons have them.
        content = _cut(TEXT_FACES.apply("\n".join(texts)), MOST_CONTENT)
        return Layout(content, _rows(message, faces), [], mentions)
    # An emoji's markup is ten times as long as its card.
    if discord_length(faces.apply("".join(texts))) > MOST_TEXT:
        faces = TEXT_FACES
    items = [_item(part, faces) for part in message.parts]
    view = ui.LayoutView(timeout=None)
    if message.accent:
        items = [ui.Container(*items, accent_colour=message.accent)]
    for item in items:
        view.add_item(item)
    view.stop()  # discord.py would otherwise keep every sent view in memory
    files = [
        discord.File(BytesIO(part.data), part.name)
        for part in message.parts
        if isinstance(part, Picture | Download)
    ]
    return Layout(None, view, files, mentions)


def _rows(message: Message, faces: Faces) -> ui.View:
    """Return the buttons and menus of a plain message."""
    view = ui.View(timeout=None)
    rows = [part for part in message.parts if isinstance(part, Row | Menu)][:_MOST_ROWS]
    for number, part in enumerate(rows):
        for item in _controls(part, faces):
            item.row = number
            view.add_item(item)
    view.stop()
    return view


def _cut(text: str, most: int) -> str:
    """Shorten text to so many characters as Discord counts them, which is in UTF-16."""
    if discord_length(text) <= most:
        return text
    kept = text.encode("utf-16-le")[: 2 * (most - 1)]  # two bytes each, less one for the ellipsis
    return kept.decode("utf-16-le", errors="ignore") + "…"  # half an emoji is dropped


def _controls(part: Row | Menu, faces: Faces) -> list[ui.Item[Any]]:
    if isinstance(part, Row):
        return [_button(button, faces) for button in part.buttons]
    custom_id = part.control.custom_id
    if part.options is None:
        return [ui.UserSelect(custom_id=custom_id, placeholder=part.prompt)]
    options = [
        discord.SelectOption(label=label, value=value, description=note)
        for label, value, note in part.options
    ]
    return [ui.Select(custom_id=custom_id, placeholder=part.prompt, options=options)]


def _item(part: MessagePart, faces: Faces) -> ui.Item[ui.LayoutView]:
    match part:
        case str():
            return ui.TextDisplay(faces.apply(part))
        case Divider():
            return ui.Separator()
        case Row() | Menu():
            return ui.ActionRow(*_controls(part, faces))
        case Picture():
            url = f"attachment://{part.name}"
            return ui.MediaGallery(discord.MediaGalleryItem(url, description=part.alt))
        case Download():
            return ui.File(f"attachment://{part.name}")


def _button(button: Button, faces: Faces) -> ui.Button[ui.LayoutView]:
    emoji = faces.emoji(button.card) if button.card else None
    return ui.Button(
        label=TEXT_FACES.apply(button.label),
        emoji=emoji,
        custom_id=button.control.custom_id,
        style=discord.ButtonStyle[button.style.value],
        disabled=not button.enabled,
    )
