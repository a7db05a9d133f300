"""Runs git so that it prompts for nothing, runs no hook, and shows the token to one URL only."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from codemod.bot.client import Clock
from codemod.bot.errors import BotError
from codemod.git import GitError, run_git

_TIMEOUT_MINUTES = 15
_ATTEMPTS = 3
_TRANSIENT = re.compile(
    r"error: (429|5\d\d)|HTTP (429|5\d\d)|early EOF|Connection reset|Empty reply|timed out"
)
_NOT_SIGNED_IN = re.compile(r"could not read Username|Authentication failed")
# Other variables of git name another repository, or trace headers into a log.
_KEPT = re.compile(
    r"GIT_(SSL_|SSH|PROXY_|HTTP_|EXEC_PATH$|CONFIG_(COUNT|KEY_|VALUE_|GLOBAL|SYSTEM|NOSYSTEM))"
)

_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.askPass": "",
    "core.longPaths": "true",
    "credential.helper": "",
    "fetch.recurseSubmodules": "no",
    "submodule.recurse": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    # After a redirect, git would send the same headers to the new host.
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
    "i18n.commitEncoding": "UTF-8",
}


class GitCommandError(BotError):
    pass


class Git:
    def __init__(self, folder: Path, clock: Clock | None = None) -> None:
        self.folder = folder
        self._clock = clock or Clock()

    def run(self, *arguments: str, data: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
        return self._run(arguments, data, _environment([]) | dict(variables or {}))

    def text(self, *arguments: str, data: bytes = b"", variables: Mapping[str, str] | None = None) -> str:
        return self.run(*arguments, data=data, variables=variables).decode("utf-8", "surrogateescape").strip()

    def transfer(self, url: str, authorization: str | None, *arguments: str) -> bytes:
        """Fetch or push. Both are safe to repeat, since every push has a lease."""
        settings = []
        if authorization:
            header = f"http.{url}.extraHeader"
            # The empty value drops headers that the machine's own settings add.
            settings = [(header, ""), (header, f"Authorization: {authorization}")]
            settings.append((f"http.{url}.followRedirects", "false"))
        attempt = 1
        while True:
            try:
                return self._run(arguments, b"", _environment(settings))
            except GitCommandError as error:
                if _NOT_SIGNED_IN.search(str(error)):
                    problem = "does not accept the token" if authorization else "needs a token"
                    raise GitCommandError(f"git {arguments[0]}: {url} {problem}.") from None
                if attempt == _ATTEMPTS or not _TRANSIENT.search(str(error)):
                    raise
            self._clock.sleep(5 * attempt)
            attempt += 1

    def _run(self, arguments: tuple[str, ...], data: bytes, environment: Mapping[str, str]) -> bytes:
        try:
            done = run_git(self.folder, arguments, environment, data, _TIMEOUT_MINUTES)
        except GitError as error:
            raise GitCommandError(f"{error}.") from None
        if done.returncode:
            lines = done.stderr.decode("utf-8", "replace").splitlines()
            said = " ".join(" ".join(line for line in lines if not line.startswith("hint:")).split())
            raise GitCommandError(f"git {arguments[0]}: {said[-1000:]}")
        return done.stdout


def _environment(extra: list[tuple[str, str]]) -> dict[str, str]:
    """Settings travel here, where neither an argument list nor a file holds them."""
    environment = {n: v for n, v in os.environ.items() if not n.startswith("GIT_") or _KEPT.match(n)}
    environment.pop("SSH_ASKPASS", None)
    settings = [*_SETTINGS.items(), *extra]
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings, first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment | {
        "GIT_CONFIG_COUNT": str(first + len(settings)),
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "LC_ALL": "C",
    }
