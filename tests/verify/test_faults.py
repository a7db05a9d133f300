"""Whatever goes wrong gets a clear message, repeats no secret, and leaves the files as they were."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from tests.lab.harness.modules import read_files
from tests.verify.trees import FIXED, error, root, write

SECRET = "hunter2"
LOCKED = "Error acquiring the state lock"


@pytest.fixture
def refusal(project):
    write(project, {"main.tf": root("a")})
    before = read_files(project)

    def run(*options):
        result = run_tfmend(project, "fix", *options)
        assert result.exit_code == 2
        assert read_files(project) == before
        assert SECRET not in result.text + result.stderr
        return result.stderr

    return run


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"command": "validate", "errors": [error("Module not installed")]}, "Run `terraform init` in"),
        (
            {"command": "plan", "stderr": "│ Error: Backend initialization required", "exit": 1},
            "not initialised",
        ),
        ({"command": "plan", "errors": [error(LOCKED, detail=f"Who: {SECRET}")]}, "is locked"),
        ({"command": "plan", "when": FIXED, "errors": [error(LOCKED)]}, "is locked"),
        ({"command": "plan", "errors": [error(f"bad password {SECRET}")]}, "may hold a secret, at main.tf:3"),
        ({"command": "plan", "errors": [error(f"building account: {SECRET}")]}, "could not sign in"),
        (
            {"command": "plan", "errors": [error("Invalid index", detail=SECRET)]},
            "any fix (Invalid index, at",
        ),
        ({"command": "plan", "when": FIXED, "errors": [error(f"Invalid index {SECRET}")]}, "Rolled back"),
        (
            {"command": "plan", "when": FIXED, "stderr": f"panic: {SECRET}", "exit": 11},
            "ended with status 11",
        ),
        ({"command": "validate", "stdout": "hello", "exit": 0}, "did not say whether"),
        (
            {"command": "validate", "stdout": '{"diagnostics": 3}\n{"diagnostic": []}', "exit": 1},
            "named no error",
        ),
        ({"command": "show", "stdout": f'{{"{SECRET}', "exit": 0}, "did not print a plan"),
    ],
)
def test_terraform_fails(refusal, terraform, answer, message):
    terraform.answer(answer)
    assert message in refusal("--verify=plan")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--verify=apply"], "Use --verify or --verify=plan"),
        (["--terraform", "tofu"], "need --verify"),
        (["--verify", "--verify-timeout", "0"], "must be above 0"),
        (["--verify", "--verify-timeout", "nan"], "must be above 0"),
        (["--verify", "--terraform", "nowhere/tofu"], "is not a program"),
        (["--verify", "--terraform", "main.tf"], "is not a program"),
    ],
)
def test_wrong_options(refusal, terraform, options, message):
    assert message in refusal(*options)


def test_no_program(refusal, terraform):
    (terraform.folder / "terraform").unlink()
    assert "needs terraform or tofu on PATH" in refusal("--verify")


def test_a_program_that_cannot_start(refusal, terraform):
    (terraform.folder / "terraform").write_bytes(b"\0not a program")
    assert "Cannot run " in refusal("--verify")


@pytest.mark.parametrize("manner", ["polite", "deaf"])
def test_a_timeout_ends_the_program(refusal, terraform, monkeypatch, manner):
    if manner == "deaf":
        monkeypatch.setattr("codemod.programs.GRACE_SECONDS", 0.1)
    terraform.answer({"command": "validate", "when": FIXED, "hang": manner})

    assert "was stopped after 2 seconds" in refusal("--verify", "--verify-timeout", "2")

    assert (terraform.folder / "released").exists() == (manner == "polite")
    with pytest.raises(ProcessLookupError):
        os.kill(terraform.calls()[-1]["pid"], 0)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM"])
def test_an_interrupt_restores_the_files_and_lets_terraform_release_its_lock(project, terraform, ending):
    write(project, {"main.tf": root("a")})
    before = read_files(project)
    terraform.answer({"command": "plan", "when": FIXED, "hang": "polite"})
    # A shell starts its background jobs with SIGINT ignored.
    script = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "from codemod.cli import main; sys.exit(main())"

    with subprocess.Popen(
        [sys.executable, "-c", script, "fix", "--verify=plan"], cwd=project, stderr=subprocess.PIPE
    ) as tfmend:
        while tfmend.poll() is None and not (terraform.folder / "hanging").exists():
            time.sleep(0.02)
        assert read_files(project) != before
        tfmend.send_signal(getattr(signal, ending))
        _, stderr = tfmend.communicate(timeout=60)

    assert tfmend.returncode == 130
    assert stderr.decode().endswith("Interrupted. The files are as they were.\n")
    assert read_files(project) == before
    assert (terraform.folder / "released").exists()
    assert not Path(terraform.calls("plan")[-1]["out"]).parent.exists()


def test_an_edit_made_meanwhile_is_kept_and_named(project, terraform):
    write(project, {"main.tf": root("a"), "other.tf": root("b")})
    terraform.answer({"command": "validate", "when": FIXED, "append_to": "other.tf"})

    result = run_tfmend(project, "fix", "--verify")

    assert result.exit_code == 2
    assert "other.tf still holds an unverified fix" in result.stderr
    assert (project / "other.tf").read_text(encoding="utf-8").endswith("# the user's own edit\n")
    assert (project / "main.tf").read_text(encoding="utf-8") == root("a")
