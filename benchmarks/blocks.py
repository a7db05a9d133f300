"""Blocks as they are found in real configurations, for the generators to put together."""

PROVIDER = """\
terraform {
  required_version = ">= 1.5"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 3.110"
    }
  }
}

provider "azurerm" {
  features {}
}
"""
PATCH_VERSION = '"1.29.2"'


def old_account(name: str) -> str:
    """As azurerm 3 spells it. An upgrade to 5 renames, states two defaults, and turns a name into an id."""
    return f"""
resource "azurerm_storage_account" "{name}" {{
  name                      = "account{name}"
  location                  = "westeurope"
  resource_group_name       = "platform"
  account_tier              = "Standard"
  account_replication_type  = "LRS"
  enable_https_traffic_only = true
}}

resource "azurerm_storage_container" "{name}" {{
  name                 = "data"
  storage_account_name = azurerm_storage_account.{name}.name
}}

output "{name}" {{
  value = azurerm_storage_account.{name}.enable_https_traffic_only
}}
"""


def cluster(
    name: str, version: str = PATCH_VERSION, first: str = "", last: str = "", subnet: str = "null"
) -> str:
    """Azure upgrades it, so a version that names a patch drifts."""
    return f"""
resource "azurerm_kubernetes_cluster" "{name}" {{{first}
  name                      = "aks-{name}"
  location                  = "westeurope"
  resource_group_name       = "platform"
  dns_prefix                = "{name}"
  kubernetes_version        = {version}
  automatic_channel_upgrade = "patch"

  default_node_pool {{
    name           = "system"
    vm_size        = "Standard_D4s_v5"
    node_count     = 3
    vnet_subnet_id = {subnet}

    upgrade_settings {{
      max_surge = "10%"
    }}
  }}

  identity {{
    type = "SystemAssigned"
  }}
{last}}}
"""


def cluster_with_storage(version: str = PATCH_VERSION, first: str = "", key: str = "") -> str:
    """Azure adds an endpoint to its subnet."""
    profile = "\n  storage_profile {\n    blob_driver_enabled = true\n  }\n"
    return cluster("main", version, first, profile, subnet=f"azurerm_subnet.nodes{key}.id")


def subnet(endpoints: str, first: str = "") -> str:
    return f"""
resource "azurerm_subnet" "nodes" {{{first}
  name                 = "nodes"
  resource_group_name  = "platform"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.0.0/22"]

  service_endpoints = {endpoints}
}}
"""


def resource_group(name: str) -> str:
    return f"""
resource "azurerm_resource_group" "{name}" {{
  name     = "rg-{name}"
  location = "westeurope"
}}
"""


def variable(name: str, type_: str = "string", default: str | None = None) -> str:
    optional = f"  default     = {default}\n" if default else ""
    return f"""
variable "{name}" {{
  description = "The {name.replace("_", " ")}. Changing this may force a new resource to be created."
  type        = {type_}
{optional}}}
"""


def storage(name: str) -> str:
    return f"""
# Only the listed networks may reach it.
resource "azurerm_storage_account" "{name}" {{
  name                     = substr(replace("${{var.prefix}}{name}", "-", ""), 0, 24)
  resource_group_name      = var.resource_group
  location                 = var.location
  account_tier             = "Standard"
  account_replication_type = var.prefix == "prod" ? "GZRS" : "LRS"
  tags                     = merge(local.tags, {{ purpose = "{name}" }})

  dynamic "network_rules" {{
    for_each = length(var.networks) > 0 ? [1] : []
    content {{
      default_action = "Deny"
      ip_rules       = [for network in values(var.networks) : network.range if network.trusted]
    }}
  }}
}}
"""


def security_rules(name: str) -> str:
    return f"""
resource "azurerm_network_security_rule" "{name}" {{
  for_each = {{ for key, network in var.networks : key => network if network.trusted }}

  name                        = "allow-{name}-${{each.key}}"
  priority                    = 100 + index(keys(var.networks), each.key)
  direction                   = "Inbound"
  access                      = "Allow"
  protocol                    = "Tcp"
  source_address_prefix       = each.value.range
  destination_port_ranges     = ["443", "8443"]
  resource_group_name         = var.resource_group
  network_security_group_name = format("nsg-%s", var.prefix)
}}
"""


def policy(name: str) -> str:
    return f"""
resource "azurerm_policy_definition" "{name}" {{
  name         = "${{var.prefix}}-{name}"
  policy_type  = "Custom"
  mode         = "Indexed"
  display_name = "Keep {name} in its region"

  policy_rule = <<-RULE
    {{
      "if": {{ "field": "location", "notEquals": "${{var.location}}" }},
      "then": {{ "effect": "deny" }}
    }}
  RULE
}}
"""


def database(name: str) -> str:
    return f"""
resource "azurerm_postgresql_flexible_server" "{name}" {{
  name                = "${{var.prefix}}-{name}"
  resource_group_name = var.resource_group
  location            = var.location
  version             = "16"
  sku_name            = "GP_Standard_D2s_v3"
  storage_mb          = 32768
  zone                = "1"
  tags                = local.tags

  high_availability {{
    mode = "ZoneRedundant"
  }}
}}
"""
