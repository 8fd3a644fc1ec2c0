"""Keeps a test's files in memory, where the machine allows it. A conftest imports the fixture."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# On Linux, files in this folder are held in memory.
SHARED_MEMORY = "/dev/shm"


@pytest.fixture
def tmp_path(tmp_path):
    """Replace pytest's temporary folder with one in memory, which is deleted after the test.

    The bot waits for the disk at every commit. Only a power cut could show the difference, since
    what a killed process has written is kept either way.
    """
    if os.access(SHARED_MEMORY, os.W_OK):
        with TemporaryDirectory(prefix="cribbage-test-", dir=SHARED_MEMORY) as folder:
            yield Path(folder)
    else:
        yield tmp_path
