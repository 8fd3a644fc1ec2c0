"""Installed outside the checkout, the bot plays a game."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHIPPED = ("bot", "cogs", "engine", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
GAME = """
import asyncio, random
import bot.demo, cogs.hand, engine.game
from simulator import Visitor

async def main():
    async with bot.demo.simulated() as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("games")
        alice = Visitor(env, guild.add_member(env.create_user("Alice")), channel)
        await alice.type("practice", level="expert", length=61)
        chance = random.Random(0)
        while await alice.move(chance):
            pass
        result = alice.find("Rematch")
        print(result.text, len(result.pictures), "picture")
        print(bot.demo.__file__, cogs.hand.__file__, engine.game.__file__)

asyncio.run(main())
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(package, site):
    """Install a package into a folder, and return the contents of the bot's files there by name."""
    options = ("--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site)
    run(sys.executable, "-m", "pip", "install", *options, package, cwd=site.parent)
    names = [file.relative_to(site) for file in site.rglob("*") if file.is_file()]
    # The .dist-info folder is left out, since pip notes there where the package came from.
    return {name: (site / name).read_bytes() for name in names if ".dist-info" not in name.parts[0]}


def test_a_copy_installed_from_a_wheel_plays_a_game_and_git_installs_the_same(tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    clone.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=clone)
    [wheel] = (clone / "dist").iterdir()
    from_wheel = install(wheel, site)
    shutil.copy(ROOT / "scripts" / "simulator.py", site)

    said = run(sys.executable, "-X", "utf8", "-c", GAME, cwd=site)
    assert "wins 61–" in said and "1 picture" in said
    assert said.count(str(site)) == 3
    assert Path("bin", "cribbage-bot") in from_wheel

    if not shutil.which("git"):
        pytest.skip("git is not installed")
    shutil.rmtree(clone / "dist")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=clone)
    assert install(f"git+{clone.as_uri()}", tmp_path / "from git") == from_wheel
