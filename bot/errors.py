"""The exception for a problem that the host has to fix, such as a bad token or database."""


class StartupError(Exception):
    """A problem that stops a command. Its message gives the host the cause, and what to do.

    Pass `temporary=True` where trying again later may be enough, as when there is no network.
    A service manager restarts the bot only after those.
    """

    def __init__(self, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.temporary = temporary
