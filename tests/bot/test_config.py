"""Reading the host's settings, however they were typed and saved."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.config import ENV_FILE, Settings, load_settings, require_token
from bot.errors import StartupError
from tests.bot.host import TOKEN, enter


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    enter(tmp_path, monkeypatch)


def saved(text, encoding="utf-8"):
    ENV_FILE.write_bytes(text.encode(encoding))
    return load_settings()


def test_nothing_needs_setting():
    assert load_settings() == Settings("", Path("cribbage.db"), None)


def test_the_example_file_gives_the_defaults():
    shutil.copy(Path(__file__).parents[2] / ".env.example", ENV_FILE)
    assert load_settings() == Settings()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_file_is_read_however_it_was_saved(encoding, newline):
    text = newline.join([f"DISCORD_TOKEN={TOKEN}", "DATABASE_PATH=café/a b.db", "SHARD_COUNT=2"])
    assert saved(text, encoding) == Settings(TOKEN, Path("café/a b.db"), 2)


def test_powershell_may_append_utf_16_to_utf_8():
    ENV_FILE.write_bytes(b"DISCORD_TOKEN=\n" + f"DISCORD_TOKEN={TOKEN}\r\n".encode("utf-16-le"))
    assert load_settings().token == TOKEN


@pytest.mark.parametrize(
    "line",
    [
        'DISCORD_TOKEN="{}"',
        "DISCORD_TOKEN='{}'",
        "DISCORD_TOKEN=“{}”",
        "DISCORD_TOKEN=<{}>",
        "  DISCORD_TOKEN = {}  # mine",
        "export DISCORD_TOKEN={}",
        "discord_token={}",
        "DISCORD_TOKEN=Bot {}",
        'DISCORD_TOKEN=" bot  {} "',
        "DISCORD_TOKEN={}\nDISCORD_TOKEN=",
    ],
)
def test_the_token_is_read_however_it_was_pasted(line):
    assert saved(line.format(TOKEN)).token == TOKEN


def test_the_environment_wins_and_is_left_alone(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", f'"Bot {TOKEN}"\r')
    monkeypatch.setenv("SHARD_COUNT", "")
    before = dict(os.environ)
    settings = saved("DISCORD_TOKEN=other\nDATABASE_PATH=a.db\nSHARD_COUNT=2")
    assert settings == Settings(TOKEN, Path("a.db"), None)
    assert dict(os.environ) == before


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_the_path_may_start_at_home(home, monkeypatch):
    monkeypatch.setenv("HOME", "/home/host")
    assert saved(f"DATABASE_PATH={home}/a.db").database_path == Path("/home/host/a.db")


def test_an_accented_path_names_the_same_file_in_an_ascii_locale():
    saved("DATABASE_PATH=café.db")
    script = "from bot.config import load_settings; load_settings().database_path.touch()"
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run([sys.executable, "-c", script], env=os.environ | ascii_only, check=True)
    assert Path("café.db").exists()


def test_a_virtualenv_named_env_is_passed_over():
    ENV_FILE.mkdir()
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# mine\n\n{TOKEN}", "Line 3 of"),
        (f"DISCORD_TOKEN: {TOKEN}", "Line 1 of"),
        (f'A=1\n\n\nDISCORD_TOKEN="{TOKEN}\n', "Line 4 of"),
        (f"SHARD_COUNT={TOKEN}", "SHARD_COUNT must be a whole number"),
        ("SHARD_COUNT=0", "SHARD_COUNT must be a whole number"),
        (r'DATABASE_PATH="C:\new\table.db"', "use single quotes"),
        ("DATABASE_PATH=:memory:", "plain path"),
        ("DATABASE_PATH=sqlite:///a.db", "plain path"),
        ("DATABASE_PATH=~nobody-at-all/a.db", "no such home"),
    ],
)
def test_a_bad_file_is_refused_without_repeating_the_token(text, cause):
    with pytest.raises(StartupError, match=cause) as refusal:
        saved(text)
    assert TOKEN not in str(refusal.value)


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ("", "no bot token"),
        ("your-token-here", "placeholder"),
        ("the-token", "placeholder"),
        ("CHANGE_ME", "placeholder"),
        ("...", "placeholder"),
        (f"{TOKEN} x", "a space"),
        (f"{TOKEN}…", "another character"),
    ],
)
def test_a_hopeless_token_is_refused_with_what_to_do(token, cause):
    with pytest.raises(StartupError, match=f"(?s){cause}.*Reset Token") as refusal:
        require_token(Settings(token))
    assert TOKEN not in str(refusal.value)


def test_a_token_that_happens_to_spell_a_word_passes_and_is_never_shown():
    settings = Settings("aYOURa.bHEREb.cxxxxc")
    require_token(settings)
    assert settings.token not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_PATH", "cribbage.db # our games"),
        ("DATABASE_PATH", '"cribbage.db"\t#ours'),
        ("DATABASE_PATH", "data/cribbage.db # see docs/hosting.md"),
        ("DATABASE_PATH", " # the default"),
        ("SHARD_COUNT", "2 # for now"),
        ("DISCORD_TOKEN", f"{TOKEN} # mine"),
    ],
)
def test_a_comment_that_docker_passes_on_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(StartupError, match=f"{name} ends in a comment") as refusal:
        require_token(load_settings())
    assert TOKEN not in str(refusal.value)


@pytest.mark.parametrize("path", ["cribbage.db # our games", "club #1/new.db", "a#b.db"])
def test_a_host_keeps_a_file_or_a_folder_with_such_a_name(monkeypatch, path):
    Path("cribbage.db # our games").touch()
    Path("club #1").mkdir()
    monkeypatch.setenv("DATABASE_PATH", path)
    assert load_settings().database_path == Path(path)
