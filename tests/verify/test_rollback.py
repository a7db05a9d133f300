"""Which fixes are kept."""

from pathlib import Path

import pytest

from codemod.engine import load_settings
from codemod.testing import run_tfmend
from codemod.verify import Mode, VerifyOptions, verify
from tests.lab.harness.modules import read_files
from tests.verify.trees import FIXED, error, fixed, fixed_names, root, write

NAMES = ["a", "b", "c", "d"]
REPLACE = ["delete", "create"]


def test_harmless_fixes_are_written_after_two_validations(project, terraform):
    write(project, {"main.tf": root(*NAMES)})

    result = run_tfmend(project, "fix", "--verify")

    assert result.exit_code == 0, result.stderr
    assert fixed_names(project / "main.tf", NAMES) == NAMES
    assert [call["command"] for call in terraform.calls()] == ["validate", "validate"]
    assert "Validating the current folder before the fixes...\n" in result.stderr
    assert ".: validate passed\n" in result.stderr


def test_only_the_fix_that_adds_an_error_is_rolled_back(project, terraform):
    write(project, {"main.tf": root(*NAMES)})
    terraform.answer({"command": "validate", "when": fixed("c"), "errors": [error("Unsupported attribute")]})

    result = run_tfmend(project, "fix", "--verify")

    assert result.exit_code == 2
    assert fixed_names(project / "main.tf", NAMES) == ["a", "b", "d"]
    assert (
        "Rolled back the os-disk-storage-type fix for azurerm_linux_virtual_machine_scale_set.c: "
        "in the current folder, it adds an error (Unsupported attribute, at main.tf:3)."
    ) in result.stderr


def test_an_error_that_only_moves_is_not_the_fault_of_a_fix(project, terraform):
    write(project, {"main.tf": root("a")})
    terraform.answer(
        {"command": "validate", "when": FIXED, "errors": [error("Invalid index", line=9)]},
        {"command": "validate", "errors": [error("Invalid index", line=5)]},
    )

    result = run_tfmend(project, "fix", "--verify")

    assert fixed_names(project / "main.tf", ["a"]) == ["a"]
    assert "validate fails as it did before" in result.stderr


def test_one_more_of_the_same_error_is(project, terraform):
    write(project, {"main.tf": root("a")})
    terraform.answer(
        {"command": "validate", "when": FIXED, "errors": [error("Invalid index")] * 2},
        {"command": "validate", "errors": [error("Invalid index")]},
    )

    assert run_tfmend(project, "fix", "--verify").exit_code == 2
    assert fixed_names(project / "main.tf", ["a"]) == []


@pytest.mark.parametrize(
    ("actions", "reason"),
    [(REPLACE, "replace x_y.new"), (REPLACE[::-1], "replace x_y.new"), (["delete"], "destroy x_y.new")],
)
def test_only_the_fix_that_adds_a_replacement_or_destroy_is_rolled_back(project, terraform, actions, reason):
    write(project, {"main.tf": root("a", "b")})
    terraform.answer(
        {"command": "plan", "when": fixed("a"), "actions": {"old": REPLACE, "new": actions}},
        {"command": "plan", "when": fixed("b"), "actions": {"old": REPLACE, "new": ["create"]}},
        {"command": "plan", "actions": {"old": REPLACE, "other": ["update"]}},
    )

    result = run_tfmend(project, "fix", "--verify=plan")

    assert fixed_names(project / "main.tf", NAMES) == ["b"]
    assert f"it makes the plan {reason}." in result.stderr
    assert ".: 1 to replace, 1 to change -> 1 to replace, 1 to add\n" in result.stderr
    assert {call["command"] for call in terraform.calls()} == {"validate", "plan", "show"}
    assert not any(Path(call["out"]).parent.exists() for call in terraform.calls("plan"))


def test_a_fix_that_makes_the_plan_fail_is_rolled_back(project, terraform):
    write(project, {"main.tf": root("a")})
    terraform.answer({"command": "plan", "when": FIXED, "errors": [error("Null condition")]})

    result = run_tfmend(project, "fix", "--verify=plan")

    assert fixed_names(project / "main.tf", NAMES) == []
    assert "it adds an error (Null condition, at main.tf:3)" in result.stderr


def test_a_file_that_cannot_be_written_holds_up_only_its_own_fix(project, terraform):
    write(project, {"main.tf": root("a"), "other.tf": root("b")})
    (project / "main.tf").chmod(0o444)

    result = run_tfmend(project, "fix", "--verify")

    assert result.exit_code == 2
    assert "main.tf cannot be written (the file is read-only)" in result.stderr
    assert fixed_names(project / "other.tf", NAMES) == ["b"]


def test_declined_fixes_are_not_tried(project, terraform):
    write(project, {"main.tf": root("a", "b")})
    terraform.answer({"command": "validate", "when": fixed("a"), "errors": [error("Invalid index")]})

    result = run_tfmend(project, "fix", "--verify", "--interactive", stdin=b"n\ny\n")

    assert result.exit_code == 0, result.stderr
    assert fixed_names(project / "main.tf", NAMES) == ["b"]


def test_the_function_writes_nothing_and_passes_on_only_the_given_environment(
    project, terraform, monkeypatch
):
    write(project, {"main.tf": root("a")})
    before = read_files(project)
    monkeypatch.setenv("FORGE_TOKEN", "made-up")
    environment = {"PATH": str(terraform.folder), "ARM_CLIENT_ID": "made-up"}
    options = VerifyOptions(Mode.VALIDATE, environment=environment, initialize=True)

    done = verify([project], load_settings([project]), options)

    assert read_files(project) == before
    assert [change.path.name for change in done.outcome.changes] == ["main.tf"]
    assert [(check.root, check.summary) for check in done.checks] == [(project.resolve(), "validate passed")]
    assert "-backend=false" in terraform.calls("init")[0]["arguments"]
    for call in terraform.calls():
        assert "ARM_CLIENT_ID" in call["environment"]
        assert "FORGE_TOKEN" not in call["environment"]


def test_a_fix_in_a_data_file_is_validated(project, terraform):
    cluster = """resource "azurerm_kubernetes_cluster" "main" {
      automatic_upgrade_channel = "patch"
      kubernetes_version        = yamldecode(file("config.yaml")).version
    }"""
    write(project, {"main.tf": root() + cluster, "config.yaml": "version: 1.31.7\n"})

    result = run_tfmend(project, "fix", "--verify", "--select", "kubernetes-version-pin")

    assert [call["command"] for call in terraform.calls()] == ["validate", "validate"], result.stderr
    assert (project / "config.yaml").read_text() == 'version: "1.31"\n'
