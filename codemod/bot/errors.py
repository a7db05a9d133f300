"""Why a repository cannot be handled."""

from codemod.errors import OUT_OF_MEMORY, describe_exception, is_out_of_memory


class BotError(Exception):
    """One repository cannot be handled. The others go on."""


class ForgeError(BotError):
    """The forge refused a call, or did not answer it."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def explain(error: Exception) -> str:
    """A forge can answer anything, and that must not end the run with a traceback."""
    if is_out_of_memory(error):
        return OUT_OF_MEMORY
    if isinstance(error, BotError | OSError):
        return str(error)
    return f"Unexpected reply or fault: {describe_exception(error)}"
