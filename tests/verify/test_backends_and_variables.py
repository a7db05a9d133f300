"""Roots that need variables before they plan, and roots that run on HCP Terraform."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from tests.support.programs import require
from tests.verify.trees import error, fixed, fixed_names, root, write

REPLACED = """
  # x_y.a must be replaced
-/+ resource "x_y" "a" {
      ~ a = 1 -> 2 # forces replacement
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"""
UNCHANGED = "No changes. Your infrastructure matches the configuration."


@pytest.mark.parametrize("case", ["terraform", "tofu", "tofu-encryption"])
def test_every_command_gets_the_var_files(tmp_path, monkeypatch, case):
    program = require(case.partition("-")[0])
    folder = shutil.copytree(Path(__file__).with_name("early_variables") / case, tmp_path / "root")
    (folder / ".git").mkdir()
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")
    subprocess.run([program, "init", "-var-file=prod.tfvars"], cwd=folder, check=True, capture_output=True)

    done = run_tfmend(folder, "fix", "--verify=plan", f"--terraform={program}", "--var-file=prod.tfvars")

    assert done.exit_code == 0, done.stderr
    assert "Planning" in done.stderr


def test_a_release_that_takes_no_var_files_early_gets_none(project, terraform):
    write(project, {"main.tf": root("a") + 'variable "size" {}\n', "prod.tfvars": "size = 1\n"})

    assert run_tfmend(project, "fix", "--verify=plan", "--var-file=prod.tfvars").exit_code == 0
    given = {call["command"] for call in terraform.calls() if "-var-file" in str(call["arguments"])}
    assert given == {"plan"}


def test_the_command_that_failed_is_named(project, terraform):
    write(project, {"main.tf": root("a")})
    terraform.answer({"command": "validate", "errors": [error("Unsupported argument")]})

    assert (
        "`terraform validate` in the current folder fails"
        in run_tfmend(project, "fix", "--verify=plan").stderr
    )


@pytest.mark.parametrize("backend", ["cloud", "remote"])
def test_plans_on_hcp_terraform_are_speculative(project, terraform, backend):
    record = json.dumps({"version": 3, "backend": {"type": backend}})
    write(project, {"main.tf": root("a", "b"), ".terraform/terraform.tfstate": record})
    terraform.answer(
        {"command": "plan", "when": fixed("a"), "stdout": REPLACED, "exit": 0},
        {"command": "plan", "stdout": UNCHANGED, "exit": 0},
    )

    assert run_tfmend(project, "fix", "--verify=plan").exit_code == 2
    assert fixed_names(project / "main.tf", "ab") == ["b"]
    assert {call["out"] for call in terraform.calls("plan")} == {None}
