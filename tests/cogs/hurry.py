"""Takes the bot's own waits out of the tests that run in SimCord."""

import functools
import math
from contextlib import contextmanager
from unittest.mock import patch

from bot import workers
from cogs.delivery import throttle
from cogs.wire import emojis, pacer
from tests.cogs.patience import patient_simulator

_card_emoji = functools.cache(emojis.card_emoji)


@contextmanager
def no_real_waits():
    with (
        patch.multiple(pacer, RATE=1e9, BURST=1e9),
        patch.object(workers, "BACK_OFF", (0.001, 0.002, *workers.BACK_OFF[2:])),
        patch.object(workers, "BEHIND", math.inf),
        patch.object(emojis, "card_emoji", _card_emoji),
        patch.object(throttle, "SECONDS_APART", 0),
        patient_simulator(),
    ):
        yield
