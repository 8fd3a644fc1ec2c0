"""Discord's documented limits. Every request of every test in this folder is held to them."""

import re

from simcord.components import walk_components

EPHEMERAL, SILENT, V2 = 1 << 6, 1 << 12, 1 << 15


def length(text):
    return len((text or "").encode("utf-16-le")) // 2


def check_request(request):
    body = request.json
    if request.method == "PUT" and request.path.endswith("/commands"):
        for command in body:
            _check_command(command)
    elif request.path.endswith("/threads"):
        assert 1 <= length(body["name"]) <= 100
    elif request.path.endswith("/callback") and body["type"] == 9:
        assert length(body["data"]["title"]) <= 45
        assert all(length(part["label"]) <= 45 for part in body["data"]["components"])
    elif isinstance(body, dict) and "components" in (message := body.get("data") or body):
        _check_message(message)
        new = request.method == "POST" and body.get("type", 4) == 4
        if new and not message.get("flags", 0) & EPHEMERAL:
            silent = bool(message.get("flags", 0) & SILENT)
            assert silent != _calls_someone(message), "a post is silent unless it calls someone"
    elif request.path.endswith("/callback") and body["type"] == 8:
        assert len(body["data"]["choices"]) <= 25
        for choice in body["data"]["choices"]:
            assert 1 <= length(choice["name"]) <= 100 and 1 <= len(choice["value"]) <= 100


def _calls_someone(message):
    return any(message["allowed_mentions"].get(kind) for kind in ("users", "roles"))


def _check_command(command):
    if command["type"] == 2 and "description" not in command:  # a profile's menu
        assert 1 <= length(command["name"]) <= 32
        return
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", command["name"])
    assert 2 <= length(command["description"]) <= 100
    assert len(command.get("choices", [])) <= 25
    assert all(length(choice["name"]) <= 100 for choice in command.get("choices", []))
    for option in command.get("options", []):
        _check_command(option)


def _check_message(message):
    parts = list(walk_components(message["components"]))
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert not message.get("embeds")
    uploads = {each["filename"] for each in message.get("attachments", [])}
    assert set(re.findall(r"attachment://([\w.-]+)", str(parts))) <= uploads, "a file is missing"
    if message.get("flags", 0) & V2:
        assert 1 <= len(parts) <= 40 and not message.get("content")
        assert not _calls_someone(message), "a phone would show no words"
    else:
        assert 1 <= length(message["content"]) <= 2000 and len(message["components"]) <= 5
        assert {part["type"] for part in parts} <= {1, 2, 3, 5} and "<:" not in message["content"]
    assert sum(length(part.get("content")) for part in parts) <= 4000
    assert len(set(ids)) == len(ids) and all(length(each) <= 100 for each in ids)
    assert length(message.get("nonce")) <= 25
    assert message["allowed_mentions"]["parse"] == []
    text = "".join(part.get("content") or "" for part in (message, *parts))
    allowed = set(map(str, message["allowed_mentions"].get("users", [])))
    assert set(re.findall(r"<@(\d+)>", text)) <= allowed, f"a mention may show as an id: {text}"
    for part in parts:
        assert part["type"] != 1 or 1 <= len(part["components"]) <= 5
        assert part["type"] != 2 or 1 <= length(part["label"]) <= 80
        assert part["type"] != 3 or 1 <= len(part["options"]) <= 25
        assert "emoji" not in part or part["emoji"]["id"]
        for option in part.get("options", []):
            assert all(length(option.get(key)) <= 100 for key in ("label", "value", "description"))
        for picture in part.get("items", []):
            assert 1 <= length(picture["description"]) <= 1024
