"""The tables of availability and of replacing arguments, against the schemas of real providers."""

import json
import subprocess

import pytest

from codemod.discovery import discover
from codemod.terraform import Versions, Workspace
from codemod.terraform.config.availability import LACK_OF
from codemod.terraform.config.provider_knowledge import THE_TYPE_ITSELF
from tests.support.programs import AZURERM_SOURCE, AZURERM_VERSIONS, require, require_azurerm
from transforms.azure import KNOWLEDGE

pytestmark = pytest.mark.xdist_group("schemas")

NEWEST = AZURERM_VERSIONS[-1]
ROOT = f'terraform {{\n required_providers {{\n azurerm = {{ source = "{AZURERM_SOURCE}" }}\n}}\n}}\n'


def keys_of(type_):
    if isinstance(type_, list) and type_[0] == "object":
        for name, inner in type_[1].items():
            yield from (name, *(f"{name}.{key}" for key in keys_of(inner)))
    elif isinstance(type_, list):
        yield from keys_of(type_[1])


def accepted_in(block):
    """Read-only attributes count, as a plan's attributes date its provider too. `name =` can be set."""
    for name, attribute in block.get("attributes", {}).items():
        yield from (name, *(f"{name}.{key}" for key in keys_of(attribute.get("type"))))
        if not attribute.get("required"):
            yield f"{LACK_OF}{name}"
        if attribute.get("required") or attribute.get("optional"):
            yield f"{name} ="
    for name, nested in block.get("block_types", {}).items():
        yield name
        if not nested.get("min_items"):
            yield f"{LACK_OF}{name}"
        for path in accepted_in(nested["block"]):
            yield f"{LACK_OF * path.startswith(LACK_OF)}{name}.{path.removeprefix(LACK_OF)}"


def read_schema(version, folder):
    (folder / "main.tf").write_text(ROOT, "utf-8")
    environment = {"HOME": str(folder), "CHECKPOINT_DISABLE": "1"}
    for arguments in (("init", "-plugin-dir", require_azurerm(version)), ("providers", "schema", "-json")):
        command = [require("tofu"), *arguments]
        output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout
    schema = json.loads(output)["provider_schemas"][AZURERM_SOURCE]
    types = {
        **schema["resource_schemas"],
        **{f"data.{type_}": each for type_, each in schema["data_source_schemas"].items()},
        "provider.azurerm": schema["provider"],
    }
    return {
        (type_, path)
        for type_, each in types.items()
        for path in (THE_TYPE_ITSELF, *accepted_in(each["block"]))
    }


@pytest.fixture(scope="module")
def accepted(tmp_path_factory):
    """For each release, every (type, path) that it takes."""
    return {version: read_schema(version, tmp_path_factory.mktemp("schema")) for version in AZURERM_VERSIONS}


def ranges():
    for type_, paths in KNOWLEDGE.availability.items():
        yield from (((type_, path), Versions.parse(versions)) for path, versions in paths.items())


@pytest.mark.parametrize("version", AZURERM_VERSIONS)
def test_no_range_rules_out_a_release_that_accepts_it(accepted, version):
    ruled_out = {key for key, versions in ranges() if not versions.may_be(version)}
    assert ruled_out
    assert ruled_out & accepted[version] == set()


def test_every_range_rules_something_out():
    assert [key for key, versions in ranges() if not versions or versions == Versions()] == []


def test_what_always_replaces_includes_each_type_s_place(accepted):
    placed = [type_ for type_ in KNOWLEDGE.replacements[0].types if (type_, "location =") in accepted[NEWEST]]
    movable = [type_ for type_ in placed if not KNOWLEDGE.replaces(type_, ("location",))]
    assert len(placed) > 300
    assert len(movable) < len(placed) / 30


@pytest.mark.parametrize(
    ("versions", "may", "does"), [("4.60.0", True, True), ("5.2.0", False, False), ("", True, False)]
)
def test_what_replaces_depends_on_the_release(versions, may, does):
    asked = ("azurerm_role_assignment", ("description",), Versions.parse(versions))
    assert (KNOWLEDGE.may_replace(*asked), KNOWLEDGE.replaces(*asked)) == (may, does)


@pytest.mark.parametrize(
    ("type_", "path", "may", "does"),
    [
        ("azurerm_role_assignment", ("scope",), True, True),
        ("azurerm_subnet", ("service_endpoints",), False, False),
        ("azurerm_kubernetes_cluster", ("default_node_pool", 0, "vm_size"), True, False),
        ("azurerm_kubernetes_cluster", ("default_node_pool", 0, "node_count"), False, False),
        ("azurerm_linux_virtual_machine", ("os_disk", 0, "storage_account_type"), True, True),
        ("azurerm_linux_virtual_machine", ("os_disk",), True, False),
        ("azurerm_linux_virtual_machine", ("admin_ssh_key", 0, "public_key"), True, True),
        ("azurerm_storage_account", ("account_replication_type",), True, False),
        ("azurerm_unlisted", ("location",), True, True),
        ("azurerm_unlisted", ("sku",), True, False),
        ("azurerm_unlisted", ("tags",), False, False),
        ("other_unlisted", ("location",), True, False),
    ],
)
def test_what_may_replace_and_what_does(type_, path, may, does):
    assert (KNOWLEDGE.may_replace(type_, path), KNOWLEDGE.replaces(type_, path)) == (may, does)


@pytest.mark.parametrize(
    ("type_", "body", "releases"),
    [
        ("service_plan", "", "3.0.0 or later"),
        ("app_service", "", "up to 4.x"),
        ("subnet", 'address_prefix = "10.0.0.0/24"', "up to 2.x"),
        ("subnet", '# address_prefix\nname = "address_prefix"', "of any version"),
        ("subnet", 'service_endpoint { service = "Microsoft.Sql" }', "5.0.0 or later"),
        ("key_vault", "enable_rbac_authorization = true", "2.25.1 to 4.x"),
        ("kubernetes_cluster", "default_node_pool { auto_scaling_enabled = true }", "4.0.0 to 4.x"),
        ("kubernetes_cluster", "auto_scaling_enabled = true", "up to 4.x"),
        ("kubernetes_cluster", 'node_provisioning_profile { mode = "Manual" }', "4.55.1 or later"),
        ("kubernetes_cluster", 'windows_profile { admin_username = "a" }', "up to 3.x"),
        ("storage_account", "", "of any version"),
        (
            "storage_account",
            'dynamic "customer_managed_key" {\nfor_each = []\ncontent {}\n}',
            "2.95.1 to 4.x",
        ),
        ("monitor_diagnostic_setting", 'dynamic "log" {\nfor_each = []\ncontent {}\n}', "up to 3.x"),
    ],
)
def test_a_root_is_dated_by_what_it_uses(tmp_path, type_, body, releases):
    (tmp_path / "main.tf").write_text(f'resource "azurerm_{type_}" "it" {{\n{body}\n}}\n', "utf-8")
    [project] = discover([tmp_path]).projects
    [root] = Workspace(project, KNOWLEDGE).scopes
    assert str(root.provider_versions("azurerm")) == releases


@pytest.mark.parametrize("version", AZURERM_VERSIONS)
def test_the_schema_table_has_all_that_a_provider_takes(accepted, version):
    (schema,) = KNOWLEDGE.schemas
    names = {(type_, path) for type_, path in accepted[version] if type_ != "provider.azurerm"}
    lacking = {
        (type_, path)
        for type_, path in names
        if path != THE_TYPE_ITSELF and not path.startswith((LACK_OF, "timeouts")) and " " not in path
        if schema.blocks(type_) and not schema.member(type_, tuple(path.split(".")), Versions.parse(version))
    }
    assert sorted(lacking) == []
    assert sorted({type_ for type_, _ in names if not schema.facts(type_)}) == []
