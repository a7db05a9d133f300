import json

import pytest

from codemod.testing import run_tfmend

ACCOUNT = "azurerm_storage_account"


def checked(folder, resources, action):
    rule = f'[[custom-rules]]\nname = "mine"\nresources = {json.dumps(resources.split())}\n{action}\n'
    (folder / ".git").mkdir()
    (folder / "tfmend.toml").write_text(rule, "utf-8")
    (folder / "main.tf").write_text(f'resource "{ACCOUNT}" "main" {{\n  name = "a"\n}}\n', "utf-8")
    return run_tfmend(folder, "check", "--select", "mine")


@pytest.mark.parametrize(
    ("resources", "action", "meant"),
    [
        (ACCOUNT, 'ignore = ["min_tls_versoin"]', "min_tls_version"),
        ("azurerm_storage_*", 'ignore = ["min_tls_versoin"]', "min_tls_version"),
        (ACCOUNT, "ignore = ['tag[\"a\"]']", "tags"),
        (ACCOUNT, 'ensure = { path = "network_rules[0].bypas", item = "Logging" }', "bypass"),
        (ACCOUNT, 'ignore = ["tags"]\nwhen = { path = "acount_tier", set = true }', "account_tier"),
        ("azurerm_storage_acount", 'ignore = ["tags"]', ACCOUNT),
        ("azurem_storage_account", 'ignore = ["tags"]', ACCOUNT),
    ],
)
def test_a_misspelling_is_an_error(tmp_path, resources, action, meant):
    result = checked(tmp_path, resources, action)
    assert result.exit_code == 2
    assert f'Did you mean "{meant}"?' in result.stderr


@pytest.mark.parametrize(
    ("resources", "path"),
    [
        (ACCOUNT, "enable_https_traffic_only"),
        (ACCOUNT, "https_traffic_only_enabled"),
        (f"{ACCOUNT} azurerm_subnet", "min_tls_version"),
        ("azurestack_storage_account", "min_tls_versoin"),
        ("azuread_application", "tags"),
        ("*", "min_tls_versoin"),
        ("azurerm_*", "tags"),
        ("azurerm_unheard_of", "size"),
    ],
)
def test_what_may_be_right_is_no_error(tmp_path, resources, path):
    result = checked(tmp_path, resources, f'ignore = ["{path}"]')
    assert result.exit_code in (0, 1), result.stderr


def test_a_name_that_is_like_no_other_is_never_written(tmp_path):
    assert "the provider has no xyzzy" in " ".join(
        checked(tmp_path, ACCOUNT, 'ignore = ["xyzzy"]').text.split()
    )
