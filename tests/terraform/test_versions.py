import pytest

from codemod.terraform import Knowledge, Versions
from tests.support.workspaces import block, instances, resource, workspace_of

KNOWLEDGE = Knowledge(spellings={"demo_thing": {"renamed": ">= 4.0"}})


@pytest.mark.parametrize(
    ("constraint", "admitted"),
    [
        ("3.63.0", "3.63.0"),
        ("= 1.11", "1.11.0"),
        ("~> 3.63", "3.63.0 to 3.x"),
        ("~>3.63.1", "3.63.1 to 3.63.x"),
        ("~> 3", "3.0.0 to 3.x"),
        (">= 2.5, < 4.0, != 3.1.0", "2.5.0 to 3.x"),
        ("> 2.56.0", "2.56.1 or later"),
        ("< 2.57", "up to 2.56.x"),
        ("^1.9", "of any version"),
    ],
)
def test_reads_a_constraint(constraint, admitted):
    assert str(Versions.parse(constraint)) == admitted


def requires(constraint, name="demo"):
    entry = f'{name} = {{ source = "acme/demo", version = "{constraint}" }}'
    return f"terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n"


def lock(version):
    return block("provider registry.opentofu.org/acme/demo", version=f'"{version}"')


@pytest.mark.parametrize(
    ("files", "admitted"),
    [
        ({}, "of any version"),
        ({"a.tf": requires(">= 3.0"), "m/a.tf": requires("< 5.0")}, "3.0.0 to 4.x"),
        ({"a.tf": requires("~> 3.0", name="local_name")}, "3.0.0 to 3.x"),
        ({"a.tf": block("provider demo", version='"~> 2.11.0"')}, "2.11.0 to 2.11.x"),
        ({"a.tf": requires("~> 3.0"), "override.tf": requires("~> 4.0")}, "4.0.0 to 4.x"),
        ({"a.tf": requires("~> 3.0"), ".terraform.lock.hcl": lock("3.5.0")}, "3.5.0"),
        ({"a.tf": requires("~> 3.0"), ".terraform.lock.hcl": lock("2.5.0")}, "3.0.0 to 3.x"),
        (
            {"a.tf": requires(">= 3.0"), "m/a.tf": resource("new", "demo_thing", renamed="1")},
            "4.0.0 or later",
        ),
        ({"a.tf": requires("~> 3.0"), "m/a.tf": resource("new", "demo_thing", renamed="1")}, "3.0.0 to 3.x"),
    ],
)
def test_a_root_settles_the_provider_of_its_modules(tmp_path, files, admitted):
    base = {"main.tf": block("module m", source='"./m"'), "m/main.tf": resource("it", "demo_use")}
    [it] = instances(workspace_of(tmp_path, base | files, KNOWLEDGE), "demo_use")
    assert str(it.provider) == admitted


def test_a_version_that_is_given_outranks_the_files(tmp_path):
    files = {"main.tf": requires("~> 3.0") + resource("it", "demo_use"), ".terraform.lock.hcl": lock("3.5.0")}
    [it] = instances(workspace_of(tmp_path, files, provider_versions={"demo": "5.1.0"}), "demo_use")
    assert str(it.provider) == "5.1.0"


@pytest.mark.parametrize(
    "files",
    [
        {"p.tf.json": '{"provider": {"demo": [{"version": "2.50.0"}, {"alias": "b"}]}}'},
        {"p.tf": 'provider "d\\u0065mo" {\n  version = "2.50.0"\n}\n'},
    ],
)
def test_a_constraint_holds_though_its_block_does_not_spell_the_provider(tmp_path, files):
    [root] = workspace_of(tmp_path, files).scopes
    assert str(root.provider_versions("demo")) == "2.50.0"
