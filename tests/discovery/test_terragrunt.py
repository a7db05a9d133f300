import pytest

UNIT = "live/aks/terragrunt.hcl"
INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'
MODULE = {"modules/aks/main.tf": 'terraform {\n  backend "azurerm" {}\n}\nvariable "a" {}\n'}


def source(text, more=""):
    return f'terraform {{\n  source = "{text}"\n{more}\n}}\n'


@pytest.mark.parametrize(
    "code",
    [
        source("../../modules//aks"),
        source("${get_terragrunt_dir()}/../../modules/aks"),
        source("${get_repo_root()}//modules/aks"),
        source("${get_path_to_repo_root()}/modules//${basename(get_terragrunt_dir())}"),
        source('${find_in_parent_folders("modules")}//aks'),
        source("${local.base}//aks") + 'locals {\n  base = "../../modules"\n}\n',
    ],
)
def test_a_local_source_is_a_config_of_that_module_and_its_only_one(repo, code):
    repo.write({**MODULE, UNIT: code})
    assert repo.configs("modules") == [f"modules/aks: {UNIT}"]
    (config,) = repo.discover("live").projects[0].configs
    assert (config.unit, config.label) == (repo.path / "live/aks", "../../live/aks")
    assert repo.scope("live") == [UNIT]


@pytest.mark.parametrize(
    "text",
    [
        "${get_parent_terragrunt_dir()}/../modules//${path_relative_to_include()}",
        "${path_relative_from_include()}/../modules//aks",
        "../../modules/aks",
    ],
)
def test_an_inherited_source_is_relative_to_the_unit(repo, text):
    repo.write({**MODULE, UNIT: "include {\n  path = find_in_parent_folders()\n}\n"})
    repo.write({"live/terragrunt.hcl": source(text)})
    assert repo.configs() == [f"modules/aks: {UNIT} live/terragrunt.hcl"]
    assert not repo.discover().notes


def test_includes_come_strongest_first(repo):
    later = 'include "env" {\n  path = "../env.hcl"\n}\n'
    unmerged = 'include "x" {\n  path = "../x.hcl"\n  merge_strategy = "no_merge"\n}\n'
    repo.write({**MODULE, UNIT: INCLUDE + later + unmerged, "root.hcl": source("wrong"), "live/x.hcl": ""})
    repo.write({"live/env.hcl": source("../../modules/aks")})
    assert repo.configs() == [f"modules/aks: {UNIT} live/env.hcl root.hcl"]


def test_a_unit_without_a_source_configs_its_own_folder(repo):
    repo.write({UNIT: "inputs = {}", "live/aks/main.tf": 'variable "a" {}', "live/aks/big.tfvars": "a = 1"})
    assert repo.configs() == [f"live/aks: {UNIT}", f"live/aks: {UNIT} live/aks/big.tfvars"]


def test_the_units_var_files_lie_over_the_modules(repo):
    extra = """terraform {
      source = "../../modules/aks"
      extra_arguments "vars" {
        arguments          = ["-lock=false", "-var-file=../one.tfvars"]
        required_var_files = ["${get_repo_root()}/two.tfvars"]
        optional_var_files = ["missing.tfvars"]
      }
    }"""
    files = ["live/aks/terraform.tfvars", "modules/aks/x.auto.tfvars", "live/one.tfvars", "two.tfvars"]
    repo.write({**MODULE, UNIT: extra, **dict.fromkeys([*files, "modules/aks/terraform.tfvars"], "a = 1")})
    assert repo.configs() == [" ".join(["modules/aks:", UNIT, *files])]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({UNIT: source("../../modules/aks") + INCLUDE}, "no folder above holds root.hcl"),
        ({UNIT: source("../../modules/aks"), "live/aks/override.tf": ""}, ".tf files beside it"),
        (
            {UNIT: source("../../modules/aks", 'extra_arguments "x" { arguments = ["-var", "a=1"] }')},
            "they pass -var",
        ),
    ],
)
def test_inputs_that_cannot_be_seen(repo, files, cause):
    repo.write({**MODULE, **files})
    assert f"modules/aks: {UNIT} [unseen]" in repo.configs()
    assert cause in repo.problems(repo.discover().notes)[UNIT]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (source("../missing"), "its source folder is missing"),
        (source(".."), "its source folder has no .tf files"),
        (source('${get_env("X")}'), "a path depends on get_env()"),
        (
            source("${local.a}") + "locals {\n  a = local.a\n}",
            "a path refers to itself or takes too many steps",
        ),
        ("inputs = {}", "it has no source and no .tf files"),
        ("\nterraform {", 'line 2 of terragrunt.hcl does not parse (this "{" is never closed: expected "}")'),
        (
            "\0".join("inputs = {}\n") + "\0",
            "line 1 of terragrunt.hcl does not parse (the file is encoded as UTF-16: expected UTF-8)",
        ),
    ],
)
def test_units_that_cannot_be_followed_are_listed_under_path_only(repo, code, cause):
    repo.write({**MODULE, UNIT: code})
    assert repo.problems(repo.discover().notes) == {UNIT: f"is not followed: {cause}"}
    assert not repo.discover("modules").notes
