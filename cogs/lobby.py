"""Handles a waiting game's buttons: Accept, Join, Ready, Add computer, Decline, Leave, Withdraw."""

from bot.client import CribbageBot
from bot.games import lobby
from bot.render import controls, notices
from cogs.answers.reply import Reply
from cogs.shared.seating import SeatingFeature


class LobbyCog(SeatingFeature):
    def __init__(self, bot: CribbageBot) -> None:
        super().__init__(bot)
        self.on(controls.Accept, self.sit)
        self.on(controls.Ready, self._ready)
        self.on(controls.AddComputer, self._add_computer)
        self.on(controls.Decline, self._turn_down)
        self.on(controls.Withdraw, self._turn_down)

    async def _ready(self, reply: Reply, control: controls.Ready) -> None:
        game = await self.visible_game(reply, control.game, on_offer=True)
        if game.info.over and reply.in_server and not reply.on_private_message:
            await reply.update(notices.OUT_OF_DATE)  # a reminder that the bot could not delete
        await self.sit(reply, controls.Accept(control.game), on_invitation=False)

    async def _add_computer(self, reply: Reply, control: controls.AddComputer) -> None:
        game = await self.offered_game(reply, control.game)
        self.games.note_click(game.id, reply.user_id)
        adding = lobby.add_computer(self.games, game.id, reply.user_id, salt=reply.interaction.id)
        await self.change_seats(reply, game, adding)

    async def _turn_down(self, reply: Reply, control: controls.Decline | controls.Withdraw) -> None:
        game = await self.offered_game(reply, control.game)
        withdraws = isinstance(control, controls.Withdraw)
        turning_down = lobby.turn_down(self.games, game.id, reply.user_id, as_challenger=withdraws)
        await self.change_seats(reply, game, turning_down)


async def setup(bot: CribbageBot) -> None:
    await bot.add_cog(LobbyCog(bot))
