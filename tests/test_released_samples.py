"""The TOML and Python samples of the first release's manual still work. Never edit them."""

import json
from pathlib import Path

import pytest

from codemod.testing import run_tfmend

TESTS = Path(__file__).parent
EXAMPLE = TESTS.parent / "examples" / "plugin"
ACCOUNT = """\
resource "azurerm_storage_account" "logs" {
  name                     = "logs"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Premium"
  account_replication_type = "LRS"
  min_tls_version          = "TLS1_0"
}
"""
SUBNET = """\
resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
}
"""


def sample(name):
    return (TESTS / "data" / "released" / f"{name}.txt").read_text("utf-8")


def fixed(folder, settings):
    (folder / ".git").mkdir()
    (folder / "tfmend.toml").write_text(sample(settings), "utf-8")
    (folder / "main.tf").write_text(f"{ACCOUNT}\n{SUBNET}", "utf-8")
    assert run_tfmend(folder, "fix", "--unsafe-fixes").exit_code == 0
    return " ".join((folder / "main.tf").read_text("utf-8").split())


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("writing-rules-3.toml", "pyproject.toml"),
        ("writing-rules-1.py", "tfmend_example/__init__.py"),
        ("writing-rules-2.py", "tfmend_example/static_site_repository.py"),
        ("writing-rules-3.py", "tfmend_example/minimum_tls.py"),
        ("writing-rules-4.py", "tests/test_golden.py"),
    ],
)
def test_the_example_that_test_plugin_example_runs_is_the_released_one(name, path):
    assert (EXAMPLE / path).read_text("utf-8") == sample(name)


def test_a_custom_rule_ignores(tmp_path):
    text = fixed(tmp_path, "writing-rules-1.toml")

    assert text.count('tags["CostCenter"]') == text.count('tags["Created by"]') == 1


def test_custom_rules_ensure(tmp_path):
    text = fixed(tmp_path, "writing-rules-2.toml")

    assert 'min_tls_version = "TLS1_2"' in text
    assert 'service_endpoints = ["Microsoft.KeyVault"]' in text


def test_the_settings_load(tmp_path):
    root = tmp_path / "stacks" / "aks"
    for folder in (root, tmp_path / ".git", tmp_path / "legacy"):
        folder.mkdir(parents=True)
    for name in ("dev", "common", "prod"):
        (root / f"{name}.tfvars").write_text("", "utf-8")
    (root / "main.tf").write_text(ACCOUNT, "utf-8")
    (tmp_path / "tfmend.toml").write_text(sample("configuration-1.toml"), "utf-8")

    result = run_tfmend(tmp_path, "check", "--output-format", "json")

    assert (result.exit_code, json.loads(result.stdout)["findings"]) == (0, [])


def test_the_parser_sample_runs():
    names = {}

    exec(sample("syntax-1.py"), names)

    assert names["value"].operator == "+"
