import pytest

from tests.cogs.chaos.plans import kind_of
from tests.cogs.chaos.run import play
from tests.cogs.chaos.without_fixes import CASES


@pytest.fixture
def hurried():
    """Leave the bot its real waits, which cost nothing on a scenario's simulated time."""


@pytest.fixture
def emojis_uploaded():
    """Leave the emojis to the scenario."""


@pytest.mark.parametrize("seed", [11, 22, 4, 5, 17, 8], ids=kind_of)
def test_a_whole_club_comes_through_its_faults(seed):
    journal = play(seed)
    assert not journal.problems
    assert any(name.startswith("fault") for name in journal.counts)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_safeguard_is_still_where_it_is_taken_out(case):
    with case.take_out():
        pass
