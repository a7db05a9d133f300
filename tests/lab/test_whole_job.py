"""`fix --verify=plan --applied HEAD` on plans that mix drift with edits, with the real provider."""

import json

import pytest

from codemod.testing.commands import git
from tests.lab.harness.resources import block, resource
from tests.lab.harness.scenario import V4, change
from tests.lab.scenarios.causes import PREFIX
from tests.lab.test_verify import Root

pytestmark = pytest.mark.xdist_group("verify")

STATIC = 'allocation_method = "Static"'
RULE = {"priority": 100, "direction": "Inbound", "access": "Allow", "protocol": "Tcp"}
RULE |= {"sourcePortRange": "*", "destinationPortRange": "22"}
RULE |= {"sourceAddressPrefix": "203.0.113.7", "destinationAddressPrefix": "*"}


def config(edited):
    """Four of the five edits are to resources that also drift."""

    def pick(applied, new):
        return new if edited else applied

    prefix = f'public_ip_prefix_id = "${{local.group_id}}/{PREFIX}/block"'
    cidr = 'ip_group_id = azurerm_ip_group.owned.id\ncidr = "10.0.0.0/24"'
    parts = [
        resource("public_ip", STATIC, f"idle_timeout_in_minutes = {pick(4, 8)}", name="zoned"),
        resource("public_ip", STATIC, name="zoned2"),
        resource("public_ip", STATIC, prefix, f'domain_name_label = "{pick("old", "new")}"', name="cased"),
        resource("public_ip", STATIC, prefix, name="cased2"),
        resource("ip_group", name="owned"),
        block('resource "azurerm_ip_group_cidr" "owned"', cidr),
        resource("ip_group", f'tags = {{ team = "{pick("web", "shop")}" }}', name="tagged"),
        resource("ip_group", pick('cidrs = ["10.1.0.0/24"]', 'cidrs = ["10.2.0.0/24"]'), name="tagged2"),
        resource("ip_group", "tags = { Created = timestamp() }", name="stamped"),
        resource("network_security_group", name="linked"),
        resource("application_security_group", name="billed"),
        resource("ip_group", 'cidrs = ["10.3.0.0/24"]', name="office"),
        resource("network_security_group", "security_rule = []", name="guard"),
        pick("", resource("ip_group", name="new")),
    ]
    return "\n".join(parts)


def respells_prefix(store, group_id):
    for name in ("cased", "cased2"):
        values = {"properties.publicIPPrefix.id": f"{group_id}/{PREFIX}/BLOCK"}
        change(f"publicIPAddresses/{name}", values)(store, group_id)


BILLED = {"tags": {"Cost center": "42"}}
DRIFT = [
    respells_prefix,
    *(change(f"publicIPAddresses/{name}", {"zones": ["1", "2", "3"]}) for name in ("zoned", "zoned2")),
    *(change(name, BILLED) for name in ("ipGroups/tagged", "ipGroups/tagged2", "SecurityGroups/billed")),
    change("networkSecurityGroups/linked", {"tags": {"hidden-link: /app": "Resource"}}),
]
BY_HAND = [
    change("ipGroups/office", {"properties.ipAddresses": ["10.3.0.0/24", "203.0.113.7"]}),
    change(
        "networkSecurityGroups/guard", {"properties.securityRules": [{"name": "ssh", "properties": RULE}]}
    ),
]


def test_only_the_edits_and_what_was_added_by_hand_are_left(lab_for):
    lab = lab_for(V4)
    root = Root(lab, config(edited=False)).apply(*DRIFT, *BY_HAND)
    git(root.path, "init", "-q")
    git(root.path, "add", "*.tf")
    git(root.path, "commit", "-qm", "Applied")
    (root.path / "main.tf").write_text(config(edited=True), encoding="utf-8")

    result = root.fix("--verify=plan", "--applied", "HEAD", "--output-format", "json")

    assert result.exit_code == 0, result.stderr
    changes = json.loads(result.text)["planned_changes"]
    left = {(each["left"], each["address"], each["attribute"]) for each in changes if "left" in each}
    assert left == {
        ("apply", "azurerm_public_ip.zoned", "idle_timeout_in_minutes"),
        ("apply", "azurerm_public_ip.cased", "domain_name_label"),
        ("apply", "azurerm_ip_group.tagged", 'tags["team"]'),
        ("apply", "azurerm_ip_group.tagged2", "cidrs"),
        ("apply", "azurerm_ip_group.new", None),
        ("decide", "azurerm_ip_group.office", "cidrs"),
        ("decide", "azurerm_network_security_group.guard", "security_rule[0]"),
    }
    assert len({each["address"] for each in changes if each["status"] == "removed"}) == 10
    plan = lab.tofu(root.path, "plan", "-no-color").stdout
    assert "Plan: 1 to add, 6 to change, 0 to destroy." in plan
    assert plan.count("203.0.113.7") == 2
