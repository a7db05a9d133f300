import json
import os
import re
from contextlib import closing
from dataclasses import dataclass

import pytest

from codemod.bot.client import Clock
from codemod.cli import main
from tests.bot.forges.azure import FakeAzure
from tests.bot.forges.gitea import running_gitea
from tests.bot.forges.github import FakeGitHub
from tests.bot.forges.gitlab import FakeGitLab
from tests.support.programs import require

FAKES = {"github": FakeGitHub, "gitlab": FakeGitLab, "azure-devops": FakeAzure}
_OUTSIDE = re.compile(r"(?i)GIT|GH_|CI_|SYSTEM_|AZURE_|FORGEJO_|TFMEND_TOKEN|TFMEND_AZURE|.*_PROXY")


class Time:
    """Passes only when somebody sleeps."""

    def __init__(self):
        self.now = 1_800_000_000.0
        self.sleeps = []

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.now += seconds

    @property
    def clock(self):
        return Clock(lambda: self.now, self.sleep)


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def repositories(self):
        return json.loads(self.out)["repositories"]

    @property
    def requests(self):
        return [request for repository in self.repositories for request in repository["requests"]]

    @property
    def actions(self):
        return [request["action"] for request in self.requests]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No token, proxy or git setting of this machine reaches a test."""
    for name in filter(_OUTSIDE.match, list(os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def time(monkeypatch):
    time = Time()
    monkeypatch.setattr("codemod.bot.fleet.Clock", lambda sleep: time.clock)
    return time


@pytest.fixture(scope="session")
def gitea():
    with running_gitea(require("gitea"), page_size=2) as server:
        yield server


@pytest.fixture
def forge(request, tmp_path_factory):
    """The fake GitHub, unless the test is parametrised."""
    kind = getattr(request, "param", "github")
    if kind == "gitea":
        server = request.getfixturevalue("gitea")
        server.front.reset()
        yield server
        return
    fake = FAKES[kind](tmp_path_factory.mktemp("forge"))
    with closing(fake.front):
        yield fake
    assert fake.violations == []


@pytest.fixture
def host(forge, request):
    """Makes the test's repository."""
    return lambda files: forge.create(request.node.originalname[-80:], files)


@pytest.fixture
def bot(forge, time, monkeypatch, capsysbinary):
    """Runs `tfmend pr` against the forge. The front's record then holds this run alone."""
    monkeypatch.setenv("TFMEND_TOKEN", forge.token)

    def run(*arguments, code=0, output="json", locate=True):
        forge.front.calls.clear()
        where = ["--forge", forge.kind, "--api-url", forge.api_url] if locate else []
        exit_code = main(["pr", *where, "--output-format", output, "--jobs=1", *map(str, arguments)])
        result = Result(exit_code, *(stream.decode() for stream in capsysbinary.readouterr()))
        assert result.code == code, result.err
        assert forge.token not in result.out + result.err
        return result

    return run
