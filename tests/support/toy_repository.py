"""A repository on disk in which the command line runs with the toy rules."""

import json

import pytest

from codemod.testing import run_tfmend
from tests.support.toy_rules import install


class Repository:
    def __init__(self, root, monkeypatch):
        self.root = root
        self._monkeypatch = monkeypatch
        (root / ".git").mkdir(parents=True)
        install(monkeypatch)

    def install(self, *transforms):
        install(self._monkeypatch, *transforms)

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))

    def link(self, name, target):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (self.root / name).symlink_to(target)
        except OSError:
            pytest.skip("this system does not allow symlinks")

    def read(self, name):
        return (self.root / name).read_bytes().decode("utf-8")

    def run(self, *arguments, stdin=b""):
        return run_tfmend(self.root, *arguments, stdin=stdin)

    def report(self, *arguments, command="check", stdin=b""):
        return json.loads(self.run(command, "--output-format", "json", *arguments, stdin=stdin).stdout)

    def findings(self, *arguments):
        return self.report(*arguments)["findings"]


@pytest.fixture
def repo(tmp_path, monkeypatch):
    return Repository(tmp_path / "repo", monkeypatch)
