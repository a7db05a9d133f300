from tests.lab.harness.resources import block, resource, variable
from tests.lab.harness.scenario import NO_FIX, V4, Scenario, change

DRIFT = ["update azurerm_ip_group.main: tags"]
POLICY = change("ipGroups/main", {"tags": {"Cost center": "42"}})
CUSTOM_RULE = """
    [[custom-rules]]
    name = "cost-center"
    resources = ["azurerm_*"]
    ignore = ['tags["Cost center"]']
"""

SCENARIOS = [
    Scenario(
        name="tags-timestamp",
        rule="volatile-timestamps",
        versions=(V4,),
        config=resource("ip_group", "tags = { Created = timestamp() }"),
        drift=DRIFT,
    ),
    Scenario(
        name="tags-timestamp-merged",
        rule="volatile-timestamps",
        versions=(V4,),
        config=variable("tags", "type = map(string)", 'default = { team = "web" }')
        + block("locals", 'stamp = { CreatedOn = formatdate("YYYY-MM-DD", timestamp()) }')
        + resource("ip_group", "tags = merge(var.tags, local.stamp)"),
        drift=DRIFT,
    ),
    Scenario(
        name="tags-from-a-policy",
        rule="policy-tags",
        versions=(V4,),
        config=resource("ip_group"),
        azure=[POLICY],
        drift=DRIFT,
        without_plan=NO_FIX,
    ),
    Scenario(
        name="tags-by-a-custom-rule",
        rule="cost-center",
        versions=(V4,),
        config={"main.tf": resource("ip_group", 'tags = { team = "web" }'), "tfmend.toml": CUSTOM_RULE},
        azure=[POLICY],
        drift=DRIFT,
    ),
]
