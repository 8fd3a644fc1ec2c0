"""Reading the records' screens as a player would."""

import codecs
import csv
import io
import re


def ranking(board):
    """Each line's medal or rank, its name and its figure."""
    found = re.findall(r"^([🥇🥈🥉]|`[ \d]+`) (\S+)(?: \w+)? · (.+)$", board.text, re.MULTILINE)
    return [(place.strip("` "), name.strip("_"), value) for place, value, name in found]


def menu(seen, prompt):
    [found] = [part for part in seen.parts if part.get("placeholder", "").startswith(prompt)]
    return found


def labels(seen, prompt):
    return [option["label"] for option in menu(seen, prompt)["options"]]


async def pick(visitor, seen, prompt, label):
    """Choose the first option that begins so."""
    found = menu(seen, prompt)
    value = next(each["value"] for each in found["options"] if each["label"].startswith(label))
    return await visitor.choose(value, seen, found["custom_id"])


async def open_game(visitor, member, number=1):
    history = await visitor.type("history", member=member)
    return await pick(visitor, history, "Open a game", f"{number}.")


async def void(manager, member, number=1):
    asked = await manager.press("Void", await open_game(manager, member, number))
    return await manager.press("Void", asked)


async def skunk_by_29s(club, stack, length):
    stack("5C 5D 5H JS 2C 3C", "KC 9S QH 2S 7D 4D", "5S")
    await club.start(length=length)
    while club.alice.hand:
        await club.alice.throw("2♣", "3♣")
        await club.bob.throw("7♦", "4♦")
        while club.alice.hand and len(club.alice.hand.cards) == 4:
            await club.move()


async def download(visitor, seen):
    """Press Download, and return the bytes of the one file that comes privately."""
    answer = await visitor.press("Download", seen)
    [file] = answer.stored.attachments
    assert answer.private and file["filename"].endswith(".csv")
    return visitor.env.backend.cdn.get(file["url"])


def cells(data):
    """The rows of a downloaded file, with a number wherever a cell has no quotes."""
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))


async def new_season(manager):
    asked = await manager.press("New season", await manager.type("cribbage-settings"))
    return await manager.press("Start", asked)
