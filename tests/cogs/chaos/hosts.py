"""Starts a scenario's games as their players would, and voids a game as a manager would."""

import asyncio

from tests.cogs.chaos.plans import OWN_DM


async def prefer_dm(world, player):
    await player.insist(lambda: player.clicks.type(world.spare.id, "preferences", hand="dm"))


async def start_game(world, plan):
    """Offer a game, and fill a lobby. Someone who is challenged by name answers that call."""
    host, *guests = (world.players[name] for name in plan.players)
    seats = plan.options.get("players", 2)
    options = dict(plan.options)
    if guests and seats == 2:
        options["opponent"] = guests[0].member
    await asyncio.sleep(host.chance.uniform(0, 90))

    def offer():
        channel_id = host.dm_id if plan.channel == OWN_DM else world.usable(plan.channel)
        return host.type(channel_id, plan.command, **options)

    def lobby():
        opening = (
            f"{host.name} has opened a table: cribbage for {'three' if seats == 3 else 'four'}"
        )
        return world.screens.newest(lambda post: post.public and opening in post.seen.text)

    if seats == 2:
        await host.insist(offer)
        return
    # A second command would open a second lobby, so the host first waits for the first.
    while not host.gone and not lobby():
        await offer()
        await asyncio.sleep(25)
    for guest in guests:
        while not guest.gone and (post := lobby()) and guest.name not in post.seen.text:
            await guest.clicks.press(post, "Join")
            await guest.pause(retrying=True)
    while not host.gone and (post := lobby()):
        answer = await host.clicks.press(post, "Add computer")
        if not answer.failed and post not in answer.posts:
            break
        await host.pause(retrying=True)


async def void_a_game(world):
    """Wait for a result, and void its game through /history."""
    manager = world.manager

    def is_fit(post):
        return post.public and "Verify" in post.seen.live and not world.was_ruled_on(post)

    result = None
    while not result:
        await asyncio.sleep(manager.chance.uniform(60, 400))
        result = world.screens.newest(is_fit)
    world.rule_on(result)
    named = [each for each in world.players.values() if each.name in result.seen.text]
    if not named:
        return
    history = await manager.insist(
        lambda: manager.clicks.type(world.spare.id, "history", member=named[0].member)
    )
    for post in history.posts:
        for menu in post.seen.parts:
            if any(option["value"] == str(result.game) for option in menu.get("options", ())):
                answer = await manager.clicks.choose(post, menu, str(result.game))
                for _ in ("the game's page", "the question"):
                    if page := answer.having("Void"):
                        answer = await manager.clicks.press(page, "Void")
