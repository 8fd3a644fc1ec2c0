"""Ends a game early, or not: `/resign`, and the buttons that claim a time-out or keep a game."""

import discord
from discord import app_commands

from bot.client import CribbageBot
from bot.games import consequences, deadlines, lobby, moves, time_outs
from bot.model.consequence import Loss
from bot.model.game import Game, GameInfo, Status
from bot.model.refusal import OutdatedMove, Refusal
from bot.render import controls, notices, prompts
from cogs.answers.reply import Reply
from cogs.shared import choosing
from cogs.shared.feature import Feature
from engine.views import table_view


class ResignCog(Feature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.AskResign, self._ask)
        self.on(controls.ConfirmResign, self._resign)
        self.on(controls.Concede, self._concede)
        self.on(controls.NeverMind, self._never_mind)
        self.on(controls.ClaimTimeOut, self._claim)
        self.on(controls.KeepGame, self._keep)

    @app_commands.command(description="Give up a game or a match, or withdraw a challenge")
    async def resign(self, interaction: discord.Interaction) -> None:
        await self.answer(interaction, self._find)

    async def _find(self, reply: Reply) -> None:
        unfinished = choosing.meant_here(reply, await choosing.unfinished(self.games, reply))
        own = [info for info in unfinished if _can_give_up(info, reply.user_id)]
        if unfinished and not own:
            waiting = unfinished[0]
            why = notices.DROP_OUT_INSTEAD if waiting.event else notices.NOTHING_TO_RESIGN
            raise Refusal(why, waiting)
        if game_id := await choosing.choose(self.games, reply, own, controls.AskResign):
            await self._ask(reply, controls.AskResign(game_id))

    async def _ask(self, reply: Reply, control: controls.AskResign) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        if game.info.status is not Status.WAITING:
            await self._ask_to_resign(reply, game, seat, again=False)
        elif game.info.between_games:
            await reply.replace(prompts.confirm_concede(game.info, seat))
        elif seat == game.info.challenger:
            await reply.replace(prompts.confirm_withdraw(game.info))
        else:
            await reply.replace(prompts.confirm_leave(game.info))

    async def _ask_to_resign(self, reply: Reply, game: Game, seat: int, *, again: bool) -> None:
        moves.check_in_play(game, seat)
        loss = consequences.of_leaving(game, [seat])
        view = table_view(game.state)
        await reply.replace(prompts.confirm_resign(game.info, view, seat, loss, again=again))

    async def _resign(self, reply: Reply, control: controls.ConfirmResign) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        try:
            loss = await moves.resign(self.games, game.id, seat, Loss(control.stake, control.cost))
        except OutdatedMove:  # it would now cost more than they were told
            await self._ask_to_resign(reply, await self.games.get(game.id), seat, again=True)
        else:
            await reply.replace(notices.resigned(loss))

    async def _concede(self, reply: Reply, control: controls.Concede) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        await lobby.concede(self.games, game.id, seat)
        await reply.replace(notices.CONCEDED)

    async def _never_mind(self, reply: Reply, _: controls.NeverMind) -> None:
        await reply.replace(notices.NEVER_MIND)

    async def _claim(self, reply: Reply, control: controls.ClaimTimeOut) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        loss = await time_outs.claim(self.games, game.id, seat)
        await reply.say(notices.claimed(loss))

    async def _keep(self, reply: Reply, control: controls.KeepGame) -> None:
        game, seat = await self.game_and_seat(reply, control.game)
        await deadlines.keep(self.games, game.id, seat)
        await reply.say(notices.kept(game.info, seat, their_turn=seat in game.awaited))


def _can_give_up(info: GameInfo, user_id: int) -> bool:
    """Return whether it is a game or a match in play, their challenge, or a lobby they joined."""
    if info.awaits_ready:
        return info.between_games
    return info.playing or info.has_ready(user_id)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(ResignCog(bot))
