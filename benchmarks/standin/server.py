"""The stand-in itself: each request is limited, delayed and counted, and a test may interfere."""

import asyncio
import json
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Self

from aiohttp import web

from benchmarks.standin import payloads
from benchmarks.standin.gateway import Gateway
from benchmarks.standin.limits import LIFTED, Limiter, Limits, Reply
from benchmarks.standin.payloads import Channel, Json, User
from benchmarks.standin.rest import ROUTES, Call, Handler
from benchmarks.standin.world import (
    ANSWER_WITHIN,
    COMPONENTS_V2,
    EPHEMERAL,
    Interaction,
    Message,
    Refused,
    World,
)
from engine.cards import DECK

LATENCY = 0.05
_COMMAND, _COMPONENT, _FORM = 2, 3, 5

Proceed = Callable[[], Awaitable[Reply]]
# Stands between a request and its effect: it may delay either, or answer in Discord's place.
Fault = Callable[[Call, Proceed], Awaitable[Reply]]


class StandIn:
    port: int

    def __init__(self, *, latency: float = LATENCY, limits: Limits = LIFTED) -> None:
        """The cards' emojis are there already, as at every start but a bot's first."""
        self.token = f"stand.in.{secrets.token_hex(16)}"
        self.world = World()
        for card in DECK:
            self.world.add_emoji(f"card_{card.code}")
        self.gateway = Gateway(self.world, self.token)
        self.world.announce = self.gateway.dispatch
        self.latency = latency
        self.limiter = Limiter(limits)
        self.fault: Fault | None = None
        # By route and status.
        self.served: Counter[tuple[str, int]] = Counter()
        self.in_flight = 0
        self.last_served = time.monotonic()
        app = web.Application(client_max_size=10 * 2**20)
        app.router.add_get("/gateway", self.gateway.serve)
        for method, path, handler in ROUTES:
            app.router.add_route(method, f"/api/v10{path}", partial(self._serve, handler))
        app.router.add_route("*", "/{path:.*}", partial(self._serve, unknown))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self.gateway.drop()
        await self._runner.cleanup()

    def command(
        self, user: User, channel: Channel, name: str, /, **options: str | bool | int | User
    ) -> Interaction:
        return self._interact(_COMMAND, user, channel, None, payloads.command(name, options))

    def click(self, user: User, message: Message, button: Json) -> Interaction:
        if message.reader not in (None, user) or button.get("disabled"):
            raise ValueError(f"{user.name} can't press that button")
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return self._interact(_COMPONENT, user, message.channel, message, data)

    def click_old(self, user: User, channel: Channel, custom_id: str) -> Interaction:
        """Press a button on a private message from before the stand-in started."""
        button = {"type": 2, "style": 1, "label": "Old", "custom_id": custom_id}
        row = {"type": 1, "components": [button]}
        body = {"flags": EPHEMERAL | COMPONENTS_V2, "components": [row]}
        return self.click(user, self.world.post(channel, body, user), button)

    def submit(self, asked: Interaction, text: str) -> Interaction:
        """Fill in the modal that an interaction was answered with."""
        assert asked.modal
        fields = [_filled(part, text) for part in asked.modal["components"]]
        data = {"custom_id": asked.modal["custom_id"], "components": fields}
        return self._interact(_FORM, asked.user, asked.channel, asked.message, data)

    def _interact(
        self, kind: int, user: User, channel: Channel, message: Message | None, data: Json
    ) -> Interaction:
        # As long as Discord's, since a bot keeps them in memory.
        click = Interaction(self.world.new_id(), secrets.token_hex(107), user, channel, message)
        self.world.interactions[click.token] = click
        asyncio.get_running_loop().call_later(ANSWER_WITHIN, click.end)
        event = {
            "id": str(click.id),
            "application_id": str(payloads.APPLICATION_ID),
            "type": kind,
            "token": click.token,
            "version": 1,
            "data": data,
            "attachment_size_limit": 10 * 2**20,
            "locale": "en-GB",
            **payloads.setting(user, channel),
        }
        clicked = {"message": message.payload()} if message else {}
        self.gateway.dispatch(channel.guild_id, "INTERACTION_CREATE", event | clicked)
        return click

    async def _serve(self, handler: Handler, request: web.Request) -> web.Response:
        try:
            call = Call(handler.__name__, dict(request.match_info), await _read(request))
        except ConnectionError:  # the bot died while sending it
            return web.Response(status=400)
        allowed = "token" in call.path or request.headers["Authorization"] == f"Bot {self.token}"
        proceed = partial(self._proceed, handler if allowed else unauthorized, call)
        self.in_flight += 1
        try:
            status, body, headers = await (self.fault(call, proceed) if self.fault else proceed())
        finally:
            self.in_flight -= 1
        self.served[call.route, status] += 1
        self.last_served = time.monotonic()
        if body is None:
            return web.Response(status=status, headers=headers)
        # Sent as bytes, since discord.py reads no JSON whose content type names a charset.
        data = json.dumps(body).encode()
        return web.Response(
            body=data, status=status, headers=headers, content_type="application/json"
        )

    async def _proceed(self, handler: Handler, call: Call) -> Reply:
        reply = self.limiter.admit(call)
        await asyncio.sleep(self.latency)
        if reply.status != 200:
            return reply
        try:
            body = handler(self.world, call)
        except Refused as refusal:
            return Reply(refusal.status, refusal.body, reply.headers)
        return Reply(204 if body is None else 200, body, reply.headers)


def unknown(world: World, call: Call) -> None:
    raise Refused(404, 0, f"The stand-in has no route for {call.path['path']}")


def unauthorized(world: World, call: Call) -> None:
    raise Refused(401, 0, "401: Unauthorized")


async def _read(request: web.Request) -> Json:
    if request.content_type == "multipart/form-data":
        text = (await request.post())["payload_json"]
        assert isinstance(text, str)
    else:
        text = await request.text()
    body = json.loads(text or "{}")
    return body if isinstance(body, dict) else {"items": body}


def _filled(part: Json, text: str) -> Json:
    if "components" in part:
        return {"type": 1, "components": [_filled(each, text) for each in part["components"]]}
    if "component" in part:
        return {"type": part["type"], "component": _filled(part["component"], text)}
    typed = {"custom_id": part["custom_id"], "value": text} if "custom_id" in part else {}
    return {"type": part["type"], **typed}
