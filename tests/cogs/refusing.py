"""Has SimCord refuse requests by what is in them, as Discord would."""

import json

import pytest
from simcord.backend.errors import BackendError
from simcord.http import router

EMOJI_FIELD = "components.2.components.0.emoji.id"


@pytest.fixture
def refuse(monkeypatch):
    """`refuse(when)` fails each request for which `when(method, path, body)` is true.

    It returns the list of those that it has refused. `refuse(None)` ends that.
    """
    real = router.dispatch

    def refuse(when, status=400, code=50035, field="components.0"):
        refused = []

        def dispatch(backend, method, path, **request):
            body = json.dumps(request.get("json"), ensure_ascii=False)
            if when and when(method, path, body):
                refused.append((method, path))
                # Discord's complaint can quote what was sent.
                raise BackendError(status, code, f"Invalid Form Body\nIn {field}: not {body}")
            return real(backend, method, path, **request)

        monkeypatch.setattr(router, "dispatch", dispatch)
        return refused

    return refuse


def has_emoji_button(method, path, body):
    return '"emoji"' in body


def has_any_emoji(method, path, body):
    return "card_" in body


def has_picture(method, path, body):
    return "attachment://" in body
