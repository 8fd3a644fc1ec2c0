import pytest

from benchmarks.standin.server import StandIn
from tests.cogs.in_memory import tmp_path  # noqa: F401
from tests.process.rig import Rig


@pytest.fixture
async def idle(tmp_path):  # noqa: F811
    """The bot has yet to be started."""
    async with StandIn(latency=0) as discord:
        rig = Rig(discord, tmp_path)
        yield rig
        rig.bot.kill()


@pytest.fixture
async def rig(idle):
    await idle.bot.start()
    return idle
