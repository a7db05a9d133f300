"""What may be a secret stays in its file, and out of every report."""

import json

import pytest

from codemod.report import FORMATS
from codemod.testing import run_tfmend
from tests.adopt.support import Project, resource, tags, update

SECRET = "InstrumentationKey=11111111-2222-3333-4444-555555555555;IngestionEndpoint=https://x.invalid/"
APP = resource('name = "f"\nsite_config {}\napp_settings = SETTINGS', "azurerm_linux_function_app.main")
CLUSTER = 'variable "k8s" {}\n' + resource(
    'automatic_upgrade_channel = "patch"\nkubernetes_version = var.k8s', "azurerm_kubernetes_cluster.main"
)
PIN = ("--select", "kubernetes-version-pin")
MOVE = ("--select", "function-app-settings", "--unsafe-fixes")


def settings(key, value):
    return f'{{\n    {key} = "{value}"\n    A = "b"\n  }}'


def reports(folder, files, *options):
    Project(folder, files, [])
    results = [run_tfmend(folder, "check", "-v", "--output-format", name, *options) for name in FORMATS]
    shown = "".join(result.text + result.stderr for result in results)
    assert "Internal error" not in shown
    return shown


@pytest.mark.parametrize(
    ("key", "value", "attributes", "moves"),
    [
        (
            "APPLICATIONINSIGHTS_CONNECTION_STRING",
            SECRET,
            "secrets.tf filter=git-crypt diff=git-crypt",
            False,
        ),
        ("APPLICATIONINSIGHTS_CONNECTION_STRING", SECRET, "", False),
        ("APPINSIGHTS_INSTRUMENTATIONKEY", "11111111-2222-3333-4444-555555555555", "", False),
        ("FUNCTIONS_EXTENSION_VERSION", "Zq7Zq7Zq7", "secret* filter=crypt", False),
        ("FUNCTIONS_EXTENSION_VERSION", "Zq7Zq7Zq7", "", True),
        ("FUNCTIONS_EXTENSION_VERSION", "~4", "secrets.tf filter=git-crypt", True),
    ],
)
def test_a_secret_does_not_move_to_another_file(tmp_path, key, value, attributes, moves):
    files = {
        "main.tf": APP.replace("SETTINGS", "local.settings"),
        "secrets.tf": f"locals {{\n  settings = {settings(key, value)}\n}}\n",
        ".gitattributes": attributes,
    }
    project = Project(tmp_path, files, [])
    result = run_tfmend(tmp_path, "fix", *MOVE)
    assert (value in project.text()) is moves
    assert ("may be a secret from secrets.tf:3 to main.tf" in result.text) is not moves


@pytest.mark.parametrize(
    ("key", "value", "shown"),
    [
        ("APPLICATIONINSIGHTS_CONNECTION_STRING", SECRET, False),
        ("APPINSIGHTS_INSTRUMENTATIONKEY", "11111111-2222-3333-4444-555555555555", False),
        ("FUNCTIONS_EXTENSION_VERSION", "~4", True),
    ],
)
def test_a_secret_moves_within_its_file_and_only_the_patch_shows_it(tmp_path, key, value, shown):
    files = APP.replace("SETTINGS", settings(key, value))
    assert (value in reports(tmp_path, files, *MOVE)) is shown
    [result] = json.loads(run_tfmend(tmp_path, "check", "--output-format", "sarif", *MOVE).text)["runs"][0][
        "results"
    ]
    assert ("fixes" in result) is shown
    assert run_tfmend(tmp_path, "diff", *MOVE).text.count(value) == 2


@pytest.mark.parametrize(
    "files",
    [
        {"a.tf": 'variable "word" {\n  sensitive = true\n}\n', "terraform.tfvars": 'word = "swordfish"\n'},
        {"a.tf": 'variable "word" {\n  default = "swordfish"\n  sensitive = true\n}\n'},
        {"a.tf": 'locals {\n  word = sensitive("swordfish")\n}\n'},
        {"a.tf": 'variable "db_pw" {}\n', "terraform.tfvars": 'db_pw = "swordfish"\n'},
    ],
)
def test_adopt_does_not_copy_a_live_value_that_another_file_guards(tmp_path, files):
    plan = [tags({"env": "swordfish"}, {"env": "a"})]
    refusal = Project(tmp_path, {"main.tf": resource('tags = { env = "a" }'), **files}, plan).refusal()
    assert "may be a secret" in refusal and "swordfish" not in refusal


BROKEN = {
    "var-file": {"secrets.auto.tfvars": 'admins = [\n  "a"\n  "swordfish"\n]\n', ".gitignore": "*.tfvars"},
    "bare word": {"terraform.tfvars": "k8s = a swordfish\n"},
    "heredoc marker": {"terraform.tfvars": "k8s = <<swordfish\n"},
    "JSON": {"terraform.tfvars.json": '{"k8s": "a" "swordfish"}'},
    "ignored": {"local.tf": 'locals {\n  a = "a" "swordfish"\n}\n', ".gitignore": "local.tf"},
    "excluded": {"local.tf": 'locals {\n  a = "a" "swordfish"\n}\n', ".git/info/exclude": "local.tf"},
    "encrypted": {"x.tf": 'locals {\n  a = "a" "swordfish"\n}\n', ".gitattributes": "x.tf filter=git-crypt"},
    "default": {
        "x.tf": 'variable "a" {\n  default = [\n    "a"\n    "swordfish"\n  ]\n  sensitive = true\n}\n'
    },
    "named above": {"x.tf": 'locals {\n  passwords = [\n    "a"\n    "swordfish"\n  ]\n}\n'},
    "odd string": {"x.tf": 'locals {\n  a = "a" "Zq7swordfish7Zq"\n}\n'},
}


@pytest.mark.parametrize("files", BROKEN.values(), ids=BROKEN)
def test_a_syntax_error_gives_its_place_and_quotes_no_secret(tmp_path, files):
    shown = reports(tmp_path, {"main.tf": CLUSTER, **files}, *PIN)
    assert f"{next(iter(files))}:" in shown
    assert "swordfish" not in shown


def test_a_syntax_error_quotes_an_ordinary_line(tmp_path):
    assert '"a" "swordfish"' in reports(tmp_path, CLUSTER + 'locals {\n  a = "a" "swordfish"\n}\n', *PIN)


def test_a_chain_does_not_end_in_the_text_of_a_var_file(tmp_path):
    shown = reports(tmp_path, {"main.tf": CLUSTER, "terraform.tfvars": 'k8s = "1.29.4" # swordfish\n'}, *PIN)
    assert '"1.29.4"' in shown and "swordfish" not in shown


def test_a_message_loses_the_secrets_that_it_quotes(tmp_path):
    code = 'variable "names" {}\n' + resource("for_each = toset(var.names)\ntags = { env = var.env }")
    code += 'variable "env" {\n  default = "a"\n}\n'
    files = {"main.tf": code, "terraform.tfvars": 'names = ["one", "Zq7Zq7Zq7"]\n'}
    plan = [tags({"env": "b"}, {"env": "a"}, 'azurerm_network_security_group.main["one"]')]
    refusal = Project(tmp_path, files, plan).refusal()
    assert "(not shown)" in refusal and "Zq7" not in refusal


def test_a_secret_that_is_a_part_of_a_name_leaves_the_name_whole(tmp_path):
    code = 'variable "kind" {\n  sensitive = true\n  default   = "private_dns"\n}\n'
    address = "azurerm_kubernetes_cluster.main"
    code += resource('private_dns_zone_id = lower("A")', address)
    plan = [update({"private_dns_zone_id": "b"}, {"private_dns_zone_id": "a"}, address)]
    shown = Project(tmp_path, code, plan).run("adopt", "--output-format", "json").text
    assert "The plan changes private_dns_zone_id." in shown


def test_a_named_var_file_is_not_quoted_either(tmp_path):
    shown = reports(tmp_path, {"main.tf": CLUSTER, "values": "k8s = a swordfish\n"}, "--var-file", "values")
    assert "line 1, column 9" in shown and "swordfish" not in shown
