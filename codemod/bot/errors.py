class BotError(Exception):
    """One repository cannot be handled. The others go on."""


class ForgeError(BotError):
    """The forge refused a call, or did not answer it."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
