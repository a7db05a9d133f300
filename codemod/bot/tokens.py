"""Reads tokens from the environment, and keeps them out of child processes and of all output."""

import base64
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from codemod.bot.errors import BotError
from codemod.bot.policy import ForgeKind

OWN_VARIABLE = "TFMEND_TOKEN"
USUAL_VARIABLES = {
    ForgeKind.GITHUB: ("GITHUB_TOKEN", "GH_TOKEN"),
    ForgeKind.GITLAB: ("GITLAB_TOKEN",),
    ForgeKind.AZURE: ("AZURE_DEVOPS_EXT_PAT", "SYSTEM_ACCESSTOKEN"),
    ForgeKind.GITEA: ("GITEA_TOKEN", "FORGEJO_TOKEN"),
}
# The user name that goes with a token in Basic authentication.
GIT_USERS = {
    ForgeKind.GITHUB: "x-access-token",
    ForgeKind.GITLAB: "oauth2",
    ForgeKind.AZURE: "",
    ForgeKind.GITEA: "x-access-token",
}

_VARIABLES = (OWN_VARIABLE, *(name for names in USUAL_VARIABLES.values() for name in names))
# No forge issues a shorter token, and searching for one would hit ordinary words.
_SHORTEST = 8


def read_token(environ: Mapping[str, str], name: str) -> str:
    token = environ.get(name, "").strip()
    if token.startswith("$("):
        raise BotError(f"{name} holds a pipeline variable that was not expanded.")
    if not re.fullmatch(r"[!-~]*", token):
        raise BotError(f"{name} holds a space or a character that no token has.")
    return token


def basic_credentials(user: str, token: str) -> str:
    return base64.b64encode(f"{user}:{token}".encode()).decode("ascii")


class Secrets:
    """Every token in an environment, in each form in which it is sent."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        tokens = {environ.get(name, "").strip() for name in _VARIABLES}
        tokens = {token for token in tokens if len(token) >= _SHORTEST and token.isascii()}
        encoded = {basic_credentials(user, token) for token in tokens for user in GIT_USERS.values()}
        self._forms = sorted(tokens | encoded, key=len, reverse=True)

    def redact(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, "***")
        return text

    @contextmanager
    def withheld(self) -> Iterator[None]:
        """Take the tokens out of this process's environment, under whatever name they stand."""
        names = [
            name for name, value in os.environ.items() if name in _VARIABLES or self.redact(value) != value
        ]
        removed = {name: os.environ.pop(name) for name in names}
        try:
            yield
        finally:
            os.environ.update(removed)
