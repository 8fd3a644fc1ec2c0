"""Holds the base class of every cog that has commands or buttons."""

from discord.ext import commands

from bot.client import CribbageBot
from bot.model.game import Game
from bot.model.refusal import Refusal
from bot.render import notices
from cogs.answers.cog import Answers
from cogs.answers.reply import Reply
from cogs.delivery.cog import Delivery
from cogs.wire.cog import Wire


class Feature(commands.Cog):
    """A cog with the services and shared parts to hand.

    A command passes its interaction and a handler to `self.answer`. A button's handler is
    registered with `self.on`. Either handler is given a `Reply`, and may raise `Refusal`.
    """

    def __init__(self, bot: CribbageBot) -> None:
        answers = bot.cog(Answers)
        self.bot = bot
        self.services = bot.services
        self.games = bot.services.games
        self.wire = bot.cog(Wire)
        self.delivery = bot.cog(Delivery)
        self.limits = answers.limits
        self.on = answers.router.on
        self.answer = answers.router.answer

    async def visible_game(self, reply: Reply, game_id: int, *, on_offer: bool = False) -> Game:
        """Return the game that a control names, or refuse if the member may not see it.

        One server never sees another's. Outside servers a person sees only the games that they
        play in, and those `on_offer` to whoever can see the button.
        """
        reply.log_name = f"game {game_id}"
        game = await self.games.get(game_id)
        info = game.info
        seated = info.seat_of(reply.user_id) is not None
        if not info.in_server and not (seated or on_offer):
            raise Refusal(notices.NOT_YOURS)
        if info.in_server and info.club_id != reply.club_id and not (seated and reply.in_own_dm):
            raise Refusal(notices.OTHER_CLUB)
        return game

    async def game_and_seat(self, reply: Reply, game_id: int) -> tuple[Game, int]:
        """Return a game and the member's seat in it, or refuse if they have none.

        The seat comes from their user id, never from the button. This also notes that they are not
        away.
        """
        game = await self.visible_game(reply, game_id)
        seat = game.info.seat_of(reply.user_id)
        if seat is None:
            raise Refusal(notices.NOT_YOURS)
        self.games.note_click(game_id, reply.user_id)
        return game, seat
