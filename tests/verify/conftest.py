import json
import os
import sys
from pathlib import Path

import pytest

from tests.verify.trees import SETTINGS


class FakeTerraform:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.install("terraform")
        self.answer()

    def install(self, name):
        source = Path(__file__).with_name("fake_terraform.py").read_text(encoding="utf-8")
        (self.folder / name).write_text(f"#!{sys.executable} -IS\n{source}", encoding="utf-8")
        (self.folder / name).chmod(0o755)

    def answer(self, *answers):
        (self.folder / "answers.json").write_text(json.dumps(answers), encoding="utf-8")

    def calls(self, command=None):
        log = self.folder / "calls.jsonl"
        calls = map(json.loads, log.read_text(encoding="utf-8").splitlines()) if log.exists() else []
        return [call for call in calls if command in (None, call["command"])]


@pytest.fixture
def terraform(tmp_path, monkeypatch):
    """The only program on PATH."""
    if os.name != "posix":
        pytest.skip("the stand-in for terraform is a script with a #! line")
    fake = FakeTerraform(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(fake.folder))
    return fake


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    (folder / "tfmend.toml").write_text(SETTINGS, encoding="utf-8")
    return folder
