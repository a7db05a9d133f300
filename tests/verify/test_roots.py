"""Which roots are run, with which program and var-files."""

from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from tests.lab.harness.modules import read_files
from tests.verify.trees import PROVIDER, error, fixed_names, root, scale_set, write

CALLER = PROVIDER + 'module "pool" {\n  source = "../modules/pool"\n}\n'
SIZED = root("a") + 'variable "size" {}\n'
NOT_INITIALISED = [error("Missing required provider", detail="Run:\n  terraform init")]


def folders(terraform, command="validate"):
    return sorted({call["folder"] for call in terraform.calls(command)})


def var_files(terraform):
    arguments = terraform.calls("plan")[0]["arguments"]
    return [Path(argument).name for argument in arguments if argument.startswith("-var-file=")]


@pytest.mark.parametrize("path", [".", "modules"])
def test_every_root_that_loads_a_changed_file_is_run_and_no_other(project, terraform, path):
    files = {"dev/main.tf": CALLER, "prod/main.tf": CALLER, "other/main.tf": PROVIDER}
    write(project, files | {"modules/pool/main.tf": scale_set("a")})

    assert run_tfmend(project, "fix", "--verify", path).exit_code == 0
    assert folders(terraform) == ["dev", "prod"]


@pytest.mark.parametrize("name", ["dev", "plan"])
def test_the_path_after_a_bare_verify_is_a_path(project, terraform, name):
    write(project, {f"{name}/main.tf": root("a"), "prod/main.tf": root("a")})

    assert run_tfmend(project, "fix", "--verify", name).exit_code == 0
    assert folders(terraform, None) == [name]
    assert not terraform.calls("plan")
    assert fixed_names(project / "prod/main.tf", ["a"]) == []


def test_the_mode_may_be_a_word_of_its_own(project, terraform):
    write(project, {"main.tf": root("a")})

    assert run_tfmend(project, "fix", "--verify", "plan").exit_code == 0
    assert len(terraform.calls("plan")) == 2


def test_a_library_is_validated_and_not_planned(project, terraform):
    write(project, {"main.tf": scale_set("a")})

    assert "validate passed" in run_tfmend(project, "fix", "--verify=plan").stderr
    assert not terraform.calls("plan")


def test_the_only_var_file_is_used(project, terraform):
    write(project, {"main.tf": SIZED, "prod.tfvars": "size = 1\n"})

    result = run_tfmend(project, "fix", "--verify=plan")

    assert var_files(terraform) == ["prod.tfvars"]
    assert ". with prod.tfvars: no changes -> no changes" in result.stderr


def test_of_several_var_files_the_user_must_choose(project, terraform):
    write(project, {"main.tf": SIZED, "prod.tfvars": "size = 1\n", "dev.tfvars": "size = 2\n"})
    before = read_files(project)

    refused = run_tfmend(project, "fix", "--verify=plan")

    assert refused.exit_code == 2
    assert "(dev.tfvars, prod.tfvars)" in refused.stderr
    assert "--var-file" in refused.stderr
    assert (read_files(project), terraform.calls()) == (before, [])

    assert run_tfmend(project, "fix", "--verify=plan", "--var-file", "dev.tfvars").exit_code == 0
    assert var_files(terraform) == ["dev.tfvars"]


def test_a_terragrunt_unit_is_not_planned(project, terraform):
    unit = 'terraform {\n  source = "../pool"\n}\n'
    write(project, {"pool/main.tf": scale_set("a"), "live/terragrunt.hcl": unit})

    result = run_tfmend(project, "fix", "--verify=plan")

    assert result.exit_code == 2
    assert "pool is run by Terragrunt" in result.stderr


@pytest.mark.parametrize(("other", "exit_code", "written"), [(PROVIDER, 0, ["a"]), (root("b"), 2, [])])
def test_an_uninitialised_root_matters_only_if_a_fix_touches_it(
    project, terraform, other, exit_code, written
):
    write(project, {"dev/main.tf": root("a"), "other/main.tf": other})
    terraform.answer({"command": "validate", "folder": "other", "errors": NOT_INITIALISED})

    result = run_tfmend(project, "fix", "--verify=plan")

    assert result.exit_code == exit_code
    assert "Run `terraform init` in other first" in result.stderr
    assert fixed_names(project / "dev/main.tf", ["a"]) == written


def test_the_lock_file_chooses_between_terraform_and_tofu(project, terraform):
    lock = 'provider "registry.opentofu.org/hashicorp/azurerm" {\n  version = "4.74.0"\n}\n'
    write(project, {"one/main.tf": root("a"), "two/main.tf": root("a"), "two/.terraform.lock.hcl": lock})
    terraform.install("tofu")

    run_tfmend(project, "fix", "--verify")

    assert {(call["folder"], call["program"]) for call in terraform.calls()} == {
        ("one", "terraform"),
        ("two", "tofu"),
    }


@pytest.mark.parametrize("spelling", ["wrapper", "../bin/wrapper"])
def test_the_program_can_be_named(project, terraform, spelling):
    write(project, {"deep/main.tf": root("a")})
    terraform.install("wrapper")
    terraform.answer(
        *({"command": each, "stdout": "[wrapper] starting {now}"} for each in ("validate", "show"))
    )

    assert run_tfmend(project, "fix", "--verify=plan", "--terraform", spelling).exit_code == 0
    assert {call["program"] for call in terraform.calls()} == {"wrapper"}
