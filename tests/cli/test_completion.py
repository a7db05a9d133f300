import os
import shutil
import subprocess
import sys
from pkgutil import resolve_name

import pytest

from codemod.cli.app import COMMANDS

CUSTOM = """
[[custom-rules]]
name = "mine"
resources = ["demo_disk"]
ignore = ["tags"]
"""


def completions(repo, monkeypatch, line):
    monkeypatch.setenv("_TFMEND_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    result = repo.run()
    assert (result.exit_code, result.stderr) == (0, "")
    return result.text.split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tfmend ch", ["check"]),
        ("tfmend fix --verify-", ["--verify-timeout"]),
        ("tfmend check --output-format sa", ["sarif"]),
        ("tfmend explain gr", ["grow"]),
        ("tfmend check --select al", ["all"]),
        ("tfmend check --ignore al", []),
        ("tfmend pr --select grow,mi", ["grow,mine"]),
        ("tfmend diff --ignore grow,gr", []),
        ("tfmend fix --config other.toml --select m", ["more"]),
        ("tfmend fix --config missing.toml --select g", []),
    ],
)
def test_completion(repo, monkeypatch, line, expected):
    repo.write({"tfmend.toml": CUSTOM, "other.toml": CUSTOM.replace("mine", "more")})
    assert completions(repo, monkeypatch, line) == expected


@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="needs bash")
def test_the_script_completes_a_rule_in_bash(tmp_path):
    program = tmp_path / "tfmend"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m codemod "$@"\n')
    program.chmod(0o755)
    script = """
    eval "$(tfmend --show-completion)"
    COMP_WORDS=(tfmend explain aks-node-c) COMP_CWORD=2
    _tfmend_completion tfmend
    echo "${COMPREPLY[@]}"
    """
    environment = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("aks-node-count\n", "")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_help(repo, command):
    result = repo.run(command, "--help")
    assert result.exit_code == 0 and f"Usage: tfmend {command} " in result.text
    assert resolve_name(COMMANDS[command]).__doc__.split(".")[0] in result.text
