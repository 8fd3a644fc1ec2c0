"""Handles the questions that anyone can ask the coach: `/count`, `/discard` and `/rules`."""

from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.coach import questions
from bot.model.refusal import Refusal
from bot.offload import picture, think
from bot.render import controls
from bot.render.coach import questions as screens
from bot.render.coach.questions import ShareDiscardAtScore
from bot.render.coach.rulebook import PAGES
from bot.render.controls import ShareCount, ShareDiscard
from bot.render.message import Message
from bot.render.pictures import hand_picture
from cogs.answers.rate_limits import Activity
from cogs.answers.reply import Reply
from cogs.shared.feature import Feature
from cogs.shared.sharing import Sharing
from engine.coach import costs
from engine.coach.hint import explain
from engine.question import Problem, Question
from engine.strategy.discards import throws_best_first

# A question is held as the control of its Share button, which has all that is needed to answer it.
Asked = ShareCount | ShareDiscard | ShareDiscardAtScore
TypedScore = app_commands.Range[int, 0, 120]
# The page of the rules that opens first: how to play here.
_PRIMER = "here"
_TOPICS = [app_commands.Choice(name=page.title, value=topic) for topic, page in PAGES.items()]


class LearnCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self._sharing = Sharing(self.games.clock.elapsed)
        self.on(controls.Primer, self._turn_page)
        self.on(controls.TurnToRules, self._turn_page)
        self.on(ShareCount, self._share)
        self.on(ShareDiscard, self._share)
        self.on(ShareDiscardAtScore, self._share)

    @app_commands.command(description="Count a hand, point by point")
    @app_commands.describe(
        cards="Five cards, the starter last (5h 5c 5s jd 5d), or four for the best starters",
        crib="Count it as a crib, where a flush takes all five cards",
    )
    async def count(self, interaction: discord.Interaction, cards: str, crib: bool = False) -> None:
        await self.answer(interaction, self._ask, ShareCount(cards, crib))

    @app_commands.command(description="Rank the ways to throw two cards to the crib")
    @app_commands.describe(
        cards="Six cards (5h 5c 6s jd qd kh)",
        crib="Whose crib it is",
        my_score="With both scores, throws rank by the chance of winning a game to 121",
        their_score="Your opponent's score",
    )
    async def discard(
        self,
        interaction: discord.Interaction,
        cards: str,
        crib: Literal["mine", "theirs"],
        my_score: TypedScore | None = None,
        their_score: TypedScore | None = None,
    ) -> None:
        await self.answer(interaction, self._discard, cards, crib == "mine", my_score, their_score)

    @app_commands.command(description="How to play here, and the rules of cribbage")
    @app_commands.describe(topic="The page to open")
    @app_commands.choices(topic=_TOPICS)
    async def rules(self, interaction: discord.Interaction, topic: str = _PRIMER) -> None:
        await self.answer(interaction, self._rules, topic)

    async def _turn_page(self, reply: Reply, _: controls.Control) -> None:
        chosen = reply.entered  # empty for a button, which opens the first page
        await self._rules(reply, chosen[0] if chosen else _PRIMER)

    async def _rules(self, reply: Reply, topic: str) -> None:
        await reply.replace(screens.rules(topic if topic in PAGES else _PRIMER))

    async def _discard(
        self, reply: Reply, cards: str, own_crib: bool, mine: int | None, theirs: int | None
    ) -> None:
        if mine is None and theirs is None:
            await self._ask(reply, ShareDiscard(cards, own_crib))
        elif mine is None or theirs is None:
            raise Refusal(screens.BOTH_SCORES)
        else:
            await self._ask(reply, ShareDiscardAtScore(cards, own_crib, mine, theirs))

    async def _ask(self, reply: Reply, asked: Asked) -> None:
        self.limits.spend(Activity.ASK, reply.user_id)
        question, answer = await self._work_out(reply, asked, public=False)
        if await questions.daily_about(self.games, question) is None:
            answer = screens.shareable(answer, replace(asked, cards=question.text))
        await reply.say(answer)

    async def _share(self, reply: Reply, asked: Asked) -> None:
        self.limits.spend(Activity.SHARE, reply.user_id)
        _, answer = await self._work_out(reply, asked, public=True)
        await self._sharing.post(
            reply, asked, answer, screens.public_copy(answer, reply.member.name)
        )

    async def _work_out(
        self, reply: Reply, asked: Asked, *, public: bool
    ) -> tuple[Question, Message]:
        """Return the cards that were asked about, and the coach's answer."""
        form = questions.COUNT if isinstance(asked, ShareCount) else questions.DISCARD
        question = await questions.read(self.games, reply.user_id, asked.cards, form)
        if isinstance(asked, ShareCount):
            return question, await _count(question, asked.crib)
        await questions.check_not_daily(self.games, reply.user_id, question, public=public)
        if isinstance(asked, ShareDiscard):
            suits = question.suited
            choices = await think(throws_best_first, question.cards, asked.own_crib, suits=suits)
            return question, screens.discard(question, asked.own_crib, choices)
        problem = Problem(question.cards, asked.own_crib, (asked.my_score, asked.their_score))
        return question, await think(_discard_at_score, question, problem)


async def _count(question: Question, crib: bool) -> Message:
    drawn = None
    if question.suited:
        starter = question.cards[4] if len(question.cards) == 5 else None
        total = question.score(starter, crib).points if starter else None
        drawn = await picture(hand_picture, question.cards[:4], starter, total)
    return screens.count(question, crib, drawn)


def _discard_at_score(question: Question, problem: Problem) -> Message:
    options = costs.ranked_candidates(problem.view)
    reason = explain(problem.view, options)
    return screens.discard_at_score(question, problem, options, reason)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(LearnCog(bot))
