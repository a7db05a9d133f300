from tests.lab.harness.resources import block, resource, variable
from tests.lab.harness.scenario import V3, V4, change
from tests.lab.scenarios.adopt import adopt

RULES = "update azurerm_network_security_group.main: security_rule"
COMMON = {
    "direction": "Inbound",
    "access": "Allow",
    "protocol": "Tcp",
    "source_port_range": "*",
    "source_address_prefix": "*",
    "destination_address_prefix": "*",
}
ARGUMENTS = [f'{name} = "{value}"' for name, value in COMMON.items()]


def written_rule(name, priority, port):
    own = [f"name = {name}", f"priority = {priority}", f"destination_port_range = {port}"]
    return own + ARGUMENTS


def live_rule(name, priority, port):
    properties = {
        "direction": "Inbound",
        "access": "Allow",
        "protocol": "Tcp",
        "sourcePortRange": "*",
        "sourceAddressPrefix": "*",
        "destinationAddressPrefix": "*",
    }
    return {"name": name, "properties": properties | {"priority": priority, "destinationPortRange": port}}


def rules_become(*rules):
    return change("networkSecurityGroups/main", {"properties.securityRules": list(rules)})


WRITTEN = resource(
    "network_security_group",
    block("security_rule", *written_rule('"web"', 100, '"443"')),
    block("security_rule", *written_rule('"ssh"', 110, '"22"')),
    block("security_rule", *written_rule('"old"', 120, '"21"')),
)
CONTENT = written_rule("security_rule.key", "security_rule.value.priority", "security_rule.value.port")
GENERATED = {
    "main.tf": variable("rules")
    + resource(
        "network_security_group",
        block('dynamic "security_rule"', "for_each = var.rules", block("content", *CONTENT)),
    ),
    "terraform.tfvars": (
        'rules = {\n  web = { priority = 100, port = "443" }\n  old = { priority = 120, port = "21" }\n}\n'
    ),
}
EDITED = rules_become(live_rule("web", 100, "8443"), live_rule("ssh", 110, "22"), live_rule("new", 130, "80"))

SCENARIOS = [
    adopt("set-of-blocks", versions=(V3, V4), config=WRITTEN, azure=[EDITED], drift=[RULES]),
    adopt(
        "by-ignoring-a-set-of-blocks",
        versions=(V4,),
        config=WRITTEN,
        azure=[EDITED],
        drift=[RULES],
        options=["--ignore-changes"],
    ),
    adopt("blocks-made-from-a-map", versions=(V4,), config=GENERATED, azure=[EDITED], drift=[RULES]),
]
