"""Sets up logging to stderr, with tokens hidden."""

import logging
import re

# An error from aiohttp can quote a URL, and an interaction's URL holds its token.
_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/[0-9]+/)[\w.-]+")
# Anything shorter is no real token, and hiding it would garble ordinary words.
_SHORTEST_TOKEN = 12


class SecretlessFormatter(logging.Formatter):
    """A log formatter that hides the bot's token and interactions' tokens."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        """Return a record's text, traceback included, with `[token]` in place of each token."""
        text = _TOKEN_IN_URL.sub(r"\1[token]", super().format(record))
        if len(self._token) >= _SHORTEST_TOKEN:
            text = text.replace(self._token, "[token]")
        return text


def _shorten_reconnects(record: logging.LogRecord) -> bool:
    """Replace the traceback that discord.py logs for a lost connection with the error alone.

    A lost connection is no bug. This is a logging filter, and returns True to keep every record.
    """
    lost = "Attempting a reconnect" in str(record.msg) or "Failed to connect" in str(record.msg)
    if record.exc_info and lost:
        _error_type, error, _traceback = record.exc_info
        record.msg = f"{record.getMessage()}: {error!r}"
        record.args = None
        record.exc_info = None
    return True


def _hide_rate_limits(record: logging.LogRecord) -> bool:
    """Return False for discord.py's line about each 429, since the failure log counts those."""
    return not (record.name.startswith("discord.") and " rate limited" in str(record.msg))


def start_logging(token: str = "") -> None:
    """Send warnings, and log records from INFO up, to stderr, with this bot token hidden."""
    handler = logging.StreamHandler()
    handler.addFilter(_shorten_reconnects)
    handler.addFilter(_hide_rate_limits)
    handler.setFormatter(SecretlessFormatter(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
