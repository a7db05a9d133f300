import pytest

from codemod.terraform import Knowledge, Versions
from tests.support.workspaces import block, instances, resource, workspace_of

KNOWLEDGE = Knowledge(
    availability={
        "demo_thing": {"renamed": ">= 4.0"},
        "demo_box": {"!lid": "< 5.0"},
        "demo_new": {".": ">= 5.0"},
        "data.demo_thing": {"old": "< 4.0"},
        "provider.demo": {"old": "< 5.0"},
    }
)
INSTALLED = ".terraform/providers/registry.terraform.io/acme/demo/{}/linux_amd64/LICENSE"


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
        ({"a.tf": resource("a", "demo_box", size="1")}, "up to 4.x"),
        ({"a.tf": resource("a", "demo_box", lid="1")}, "of any version"),
        (
            {"a.tf": resource("a", "demo_box"), "override.tf": resource("a", "demo_box", lid="1")},
            "of any version",
        ),
        ({"a.tf": resource("a", "demo_box") + resource("b", "demo_new")}, "5.0.0 or later"),
        ({"a.tf": block("data demo_thing a", old="1")}, "up to 3.x"),
        ({"a.tf": block("provider demo", old="1")}, "up to 4.x"),
        ({"a.tf.json": '{"resource": {"demo_thing": {"a": {"r\\u0065named": 1}}}}'}, "4.0.0 or later"),
        ({INSTALLED.format("4.2.0"): ""}, "4.2.0"),
        ({INSTALLED.format("4.2.0"): "", INSTALLED.format("5.1.0"): ""}, "4.2.0 to 5.1.0"),
        ({INSTALLED.format("4.2.0"): "", ".terraform.lock.hcl": lock("5.1.0")}, "5.1.0"),
        ({INSTALLED.format("3.2.0"): "", "a.tf": requires("~> 4.0")}, "4.0.0 to 4.x"),
        ({".terraform/plugins/linux_amd64/terraform-provider-demo_v2.20.0_x5": ""}, "2.20.0"),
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


def test_the_data_folder_may_lie_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_DATA_DIR", ".prod")
    files = {
        "main.tf": resource("it", "demo_use"),
        INSTALLED.format("3.2.0"): "",
        INSTALLED.format("4.2.0").replace(".terraform/", ".prod/"): "",
    }
    [root] = workspace_of(tmp_path, files).scopes
    assert str(root.provider_versions("demo")) == "4.2.0"


def generate(contents, path="generated.tf", if_exists="overwrite", **more):
    heredoc = f"<<-EOT\n{contents}EOT"
    return block("generate versions", path=f'"{path}"', if_exists=f'"{if_exists}"', **more, contents=heredoc)


@pytest.mark.parametrize(
    ("included", "own", "admitted"),
    [
        (generate(requires("~> 5.0")), "", "5.0.0 to 5.x"),
        (generate(requires("~> 2.0"), "versions.tf"), "", "2.0.0 to 2.x"),
        (generate(requires("~> 2.0"), "versions_override.tf"), "", "2.0.0 to 2.x"),
        (generate(requires("~> 5.0"), "versions.tf", "skip"), "", "3.0.0 or later"),
        (generate(requires("~> 5.0"), disable="true"), "", "3.0.0 or later"),
        (generate(requires("~> 5.0")), generate(requires("~> 4.0")), "4.0.0 to 4.x"),
        (generate(requires("${get_env(local.name)}")), "", "3.0.0 or later"),
        (generate("terraform {\n"), "", "3.0.0 or later"),
        (
            block("locals", demo='"4.3.0"')
            + generate(requires("${local.demo}") + block("provider demo", id='"${get_env("ID")}"')),
            "",
            "4.3.0",
        ),
        (
            f'generate = {{\n v = {{\n path = "v.tf"\n contents = <<EOT\n{requires("4.1.0")}EOT\n}}\n}}\n',
            "",
            "4.1.0",
        ),
    ],
)
def test_terragrunt_may_generate_the_constraint(tmp_path, included, own, admitted):
    include = block("include root", path='find_in_parent_folders("root.hcl")')
    files = {
        ".git/HEAD": "",
        "root.hcl": included,
        "prod/terragrunt.hcl": include + block("terraform", source='"../m"') + own,
        "m/versions.tf": requires(">= 3.0"),
        "m/main.tf": resource("it", "demo_use"),
    }
    found = instances(workspace_of(tmp_path, files), "demo_use")
    assert [str(it.provider) for it in found if it.scope.config.unit] == [admitted]
