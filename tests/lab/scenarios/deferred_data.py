"""Any pending change, even of a tag, defers the data sources that wait for it."""

from tests.lab.harness.scenario import V4, Scenario, safe, unsafe

GROUP = """
resource "azurerm_resource_group" "main" {
  name     = local.group
  location = "eastus"
  tags     = { owner = "apps" }
}
"""
CALL = """
module "plan" {
  source = "./plan"

  resource_group_name = azurerm_resource_group.main.name

  depends_on = [azurerm_resource_group.main]
}
"""
PLAN = """
resource "azurerm_service_plan" "main" {{
  name                = "main"
  resource_group_name = {group}
  location            = {location}
  os_type             = "Linux"
  sku_name            = "B1"
}}
"""
MODULE = """
variable "resource_group_name" { type = string }
variable "region" { default = null }

data "azurerm_resource_group" "main" {
  count = var.region == null ? 1 : 0
  name  = var.resource_group_name
}
""" + PLAN.format(
    group="var.resource_group_name",
    location="var.region != null ? var.region : data.azurerm_resource_group.main[0].location",
)
LOOKUP = """
data "azurerm_resource_group" "main" {
  name       = local.group
  depends_on = [azurerm_resource_group.main]
}
""" + PLAN.format(
    group="azurerm_resource_group.main.name", location="data.azurerm_resource_group.main.location"
)

TAG = "update azurerm_resource_group.main: tags"


def retag(store, group_id):
    store.get(group_id)["tags"]["owner"] = "platform"


SCENARIOS = [
    Scenario(
        name="deferred-module-input",
        rule="deferred-data-source",
        versions=(V4,),
        config={"main.tf": GROUP + CALL, "plan/main.tf": MODULE},
        azure=[retag],
        drift=[TAG, "replace module.plan.azurerm_service_plan.main: location"],
        without_plan=unsafe(leaves=[TAG], effect="stays known"),
        with_plan=safe(leaves=[TAG], effect="stays known"),
    ),
    Scenario(
        name="deferred-lookup",
        rule="deferred-data-source",
        versions=(V4,),
        config=GROUP + LOOKUP,
        azure=[retag],
        drift=[TAG, "replace azurerm_service_plan.main: location"],
        without_plan=unsafe(leaves=[TAG], effect="no longer wait"),
        with_plan=unsafe(leaves=[TAG], effect="no longer wait"),
    ),
]
