"""`Test this channel`: what it sends, what it leaves behind, and what it says of each refusal."""

import pytest
from simcord import ChannelHandle

from scripts.simulator import Visitor
from tests.cogs.outages import lose_answers
from tests.cogs.refusing import EMOJI_FIELD, has_emoji_button, has_picture, refuse  # noqa: F401
from tests.cogs.test_dm import close_dms


@pytest.fixture
def meg(club):
    return club.join("Meg", manager=True)


async def report(manager, settings=None):
    await manager.press("Test this channel", settings or await manager.type("cribbage-settings"))
    [found] = [seen for seen in manager.sees() if "Removing the samples" in seen.text]
    assert found.private
    return found


def lines(found, mark):
    return [line[2:] for line in found.text.splitlines() if line.startswith(mark)]


def threads(club):
    return [each for each in club.env.backend.channels.values() if each.is_thread]


async def test_it_sends_every_form_and_leaves_only_its_report(club, meg):
    settings = await meg.type("cribbage-settings")
    assert "sends you a DM" in settings.text
    before = len(club.env.http_requests)
    found = await report(meg, settings)
    assert len(lines(found, "✅")) == 12 and not lines(found, "❌") and not lines(found, "➖")
    assert [seen.id for seen in meg.sees()] == [settings.id, found.id]
    assert meg.dm.sees() == [] and threads(club) == []
    assert club.sql("SELECT id FROM games UNION ALL SELECT id FROM players") == []
    bodies = [each.json for each in club.env.http_requests[before:] if each.json]
    pinged = {user for body in bodies for user in body.get("allowed_mentions", {}).get("users", [])}
    assert pinged == {meg.id}


def posting(words):
    return lambda method, path, body: (
        method == "POST" and path.startswith("/channels/") and words in body
    )


def editing_post(number):
    edits = []

    def when(method, path, body):
        if method == "PATCH" and path.startswith("/channels/"):
            edits.append(path)
            return len(edits) == number
        return False

    return when


STEPS = {
    "A private hand": lambda _, path, body: path.endswith("/callback") and "Throw" in body,
    "Editing that hand": lambda method, path, _: method == "PATCH" and "@" in path,
    "A private follow-up": lambda method, path, _: method == "POST" and "/webhooks/" in path,
    "A call, in plain text": posting("Take my turn"),
    "Editing the call into a table": editing_post(1),
    "A table": posting("My hand"),
    "Editing the table": editing_post(2),
    "A show": has_picture,
    "A thread": lambda _, path, __: path.endswith("/threads"),
    "A DM": posting("Tap two cards"),
    "Removing": lambda method, path, _: method == "DELETE" and path.startswith("/channels/"),
}


@pytest.mark.parametrize("step", STEPS)
async def test_a_refused_step_fails_alone_with_no_fallback(club, meg, refuse, step):  # noqa: F811
    settings = await meg.type("cribbage-settings")
    refuse(STEPS[step], field="components.1.id")
    found = await report(meg, settings)
    [failed] = lines(found, "❌")
    assert failed.startswith(step) and "400, code 50035" in failed
    assert len(lines(found, "✅") + lines(found, "➖")) == 11
    assert not meg.hand
    if step != "Removing":
        assert "```\ncribbage-bot " in found.text and "components.1.id" in found.text
        assert club.public() == [] and meg.dm.sees() == []


@pytest.mark.parametrize(
    ("permission", "name", "steps"),
    [
        (
            "send_messages",
            "Send Messages",
            ["A call, in plain text", "A table", "A show, with a picture"],
        ),
        ("create_public_threads", "Create Public Threads", ["A thread"]),
        ("send_messages_in_threads", "Send Messages in Threads", ["A thread"]),
        ("attach_files", "Attach Files", ["A show, with a picture"]),
    ],
)
async def test_a_missing_permission_is_named(club, meg, refuse, permission, name, steps):  # noqa: F811
    await club.permit(**{permission: False})
    if permission == "attach_files":  # SimCord does not enforce it
        refuse(has_picture, status=403, code=50013)
    found = await report(meg)
    cause = "Discord answered 403, code 50013 (a permission is missing)"
    assert lines(found, "❌") == [
        f"{step}: {cause}. Give me {name} in this channel." for step in steps
    ]
    assert "```" not in found.text and club.public() == []


async def test_closed_dms_and_an_outage_are_no_bugs(club, meg, refuse):  # noqa: F811
    close_dms(club, meg)
    refuse(posting("My hand"), status=503, code=0)
    found = await report(meg)
    table, dm = lines(found, "❌")
    assert "503" in table and "Test again" in table and "50007" in dm and "Direct Messages" in dm
    assert "may have arrived" in found.text and "```" not in found.text


async def test_without_manage_threads_its_thread_is_emptied_and_archived(club, meg):
    await club.permit(manage_threads=False)
    found = await report(meg)
    [thread] = threads(club)
    assert thread.thread_metadata.archived and not club.env.backend.messages[thread.id]
    assert "archived" in lines(found, "✅")[-1] and club.public() == []


async def test_no_thread_is_opened_where_none_is_wanted_or_possible(club, meg):
    found = await report(meg, await meg.type("cribbage-settings", thread=False))
    assert lines(found, "➖") == ["A thread: skipped, since this server's default is no threads"]
    await meg.press("Reset")
    await club.start(thread=True)
    [thread] = threads(club)
    in_thread = Visitor(club.env, meg.actor, ChannelHandle(club.env, club.guild, thread))
    assert "has none" in lines(await report(in_thread), "➖")[0] and len(threads(club)) == 1


async def test_emojis_that_could_not_be_uploaded_are_reported(club, meg):
    club.env.backend.application_emojis.popitem()
    club.env.inject_error("POST", "/applications/*/emojis", status=400, code=30008, times=None)
    await club.restart()
    [failed] = lines(await report(meg), "❌")
    assert failed.startswith("Emojis") and "30008" in failed


async def test_it_tries_a_form_that_games_have_given_up_and_brings_it_back(club, meg, refuse):  # noqa: F811
    refuse(has_emoji_button, field=EMOJI_FIELD)
    await club.to_the_play()
    found = await report(meg)
    assert [line.split(":")[0] for line in lines(found, "❌")] == [
        "A private hand, with emojis",
        "A DM to you",
    ]
    assert "games show cards as text" in found.text
    refuse(None)
    await meg.press("Test this channel")
    hand = await club.alice.press("My hand")
    assert all("emoji" in hand.buttons[card] for card in hand.cards)


@pytest.mark.parametrize("label", ["Test this channel", "Reset"])
async def test_its_buttons_are_for_managers(club, meg, label):
    settings = await meg.type("cribbage-settings", length=61)
    await club.click_unseen((club.bob, settings, label))
    assert "Manage Server" in club.bob.sees()[-1].text and not club.bob.dm.sees()
    assert club.sql("SELECT length FROM servers") == [(61,)]


async def test_it_reports_though_word_of_its_first_answer_is_lost(club, meg, monkeypatch):
    settings = await meg.type("cribbage-settings")
    lose_answers(monkeypatch, ConnectionResetError)
    assert len(lines(await report(meg, settings), "✅")) == 12


@pytest.mark.parametrize(
    ("ending", "code", "advice"),
    [("/threads", 160006, "Archive"), ("@me/channels", 40003, "again")],
)
async def test_discords_own_limits_are_no_bugs(club, meg, refuse, ending, code, advice):  # noqa: F811
    refuse(lambda method, path, body: path.endswith(ending), code=code)
    [failed] = lines(await report(meg), "❌")
    assert advice in failed
