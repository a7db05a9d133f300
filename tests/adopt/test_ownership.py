"""Public reports in which the live value is not fit to be stated."""

import shutil
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from tests.adopt.support import GROUP, Project, resource, update

REPORTS = Path(__file__).parent / "reports"
RULE = {"name": "a", "priority": 100, "access": "Deny", "direction": "Inbound", "protocol": "Tcp"}


@pytest.mark.parametrize(
    ("report", "reason", "ignored"),
    [
        ("aks-module-empty-upgrade-settings", "no input makes", None),
        (
            "eventhub-retention-description",
            "does not take message_retention together",
            "retention_description",
        ),
        ("storage-customer-key", "customer_managed_key.docs also manages", "customer_managed_key"),
        ("apim-logger-after-import", "does not read application_insights back", "application_insights"),
    ],
)
def test_it_is_refused_and_can_be_ignored(tmp_path, report, reason, ignored):
    shutil.copytree(REPORTS / report, tmp_path, dirs_exist_ok=True)
    (tmp_path / ".git").mkdir()
    command = ("adopt", "--plan", "plan.txt", "--unsafe-fixes")
    result = run_tfmend(tmp_path, *command)
    assert (result.exit_code, result.text) == (0, "")
    assert reason in result.stderr
    if ignored:
        assert f"ignore_changes = [{ignored}]" in run_tfmend(tmp_path, *command, "--ignore-changes").text


@pytest.mark.parametrize(
    ("link", "is_owner"),
    [(f"{GROUP}.name", True), ('"MAIN"', True), ("var.unset", True), ('"other"', False)],
)
def test_only_a_resource_that_may_point_here_is_a_second_owner(tmp_path, link, is_owner):
    code = resource('name = "main"') + 'variable "unset" {}\n'
    code += resource(f"network_security_group_name = {link}", "azurerm_network_security_rule.a")
    project = Project(tmp_path, code, [update({"security_rule": [RULE]}, {"security_rule": []})])
    assert "also manages" in project.refusal() if is_owner else "+security_rule {" in project.adopt()


def test_an_argument_that_is_not_read_back_stays(tmp_path):
    machine = "azurerm_kubernetes_cluster_node_pool.main"
    plan = [update({"temporary_name_for_rotation": None}, {"temporary_name_for_rotation": "a"}, machine)]
    code = resource('temporary_name_for_rotation = "a"', machine)
    assert "does not read temporary_name_for_rotation back" in Project(tmp_path, code, plan).refusal()
