"""Catches a step that is forgotten when a term, a kind of post or a statistic is added."""

from collections import Counter
from dataclasses import fields

import pytest

from bot.model.posts import (
    AboutDeal,
    AboutMove,
    AboutRuling,
    AboutSeat,
    AboutSeats,
    GameDestination,
    PostKind,
)
from bot.model.terms import Options, Terms
from bot.store import posts
from bot.store.results import read_tally, write_tally
from bot.store.term_columns import write_terms
from engine.rules import Rules
from engine.tally import Tally

SUBJECTS = {
    None: [None],
    AboutDeal: [AboutDeal(1), AboutDeal(12)],
    AboutSeat: [AboutSeat(0), AboutSeat(3)],
    AboutSeats: [AboutSeats((0,)), AboutSeats((1, 3))],
    AboutMove: [AboutMove(0), AboutMove(40)],
    AboutRuling: [AboutRuling(7)],
}


def names_of(kind):
    return {field.name for field in fields(kind)}


def test_every_term_can_be_asked_for_and_is_stored_with_its_game():
    terms = names_of(Rules) | names_of(Terms) - {"rules"}
    assert names_of(Options) == terms
    assert set(write_terms("games", Terms())) == terms - {"seats"}  # each seat has its own row


async def test_every_kind_of_post_is_read_back_with_its_subject(house):
    to = GameDestination((await house.offer()).id, dm_seat=1)
    owed = [(kind, subject) for kind in PostKind for subject in SUBJECTS[kind.subject_type]]
    owed.append((PostKind.HAND, None))
    async with house.games.db.transaction() as sql:
        for kind, subject in owed:
            await posts.owe(sql, to, kind, subject)
        stored = await posts.for_destination(sql, to)
    assert [(post.kind, post.subject) for post in stored] == owed


async def test_a_post_cannot_be_owed_without_its_subject(house):
    to = GameDestination((await house.offer()).id)
    with pytest.raises(AssertionError):
        async with house.games.db.transaction() as sql:
            await posts.owe(sql, to, PostKind.REMINDER)  # it would be read back as seat 0's


def test_every_statistic_is_added_up_and_stored():
    samples = {int: 3, str: "5H5C5SJD5D", Counter: Counter(crib=4)}
    one_game = Tally(**{name: samples[type(getattr(Tally(), name))] for name in names_of(Tally)})
    assert read_tally(write_tally(Tally().then(one_game))) == one_game
