# A virtual network with a list of subnets, whose settings are maps by subnet name.
# The actions of a delegation are left out: all delegations must have one shape, so none can be edited alone.

model {
  source     = "Azure/vnet/azurerm"
  repository = "terraform-azurerm-vnet"
  folders    = [""]
  newest     = "5.0.1"
}

terraform {
  versions = ">= 3.0.0, < 5.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.11, < 4.0" }
  }
}

terraform {
  versions = ">= 5.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}

variable "resource_group_name" {
  versions = "< 2.0.0"
  type     = string
  default  = "myapp-rg"
}

variable "resource_group_name" {
  versions = ">= 2.0.0"
  type     = string
}

variable "location" {
  versions = "< 2.0.0"
  type     = string
  default  = "westus"
}

variable "vnet_location" {
  versions = ">= 2.5.0, < 3.0.0"
  type     = string
  default  = null
}

variable "vnet_location" {
  versions = ">= 3.0.0"
  type     = string
}

variable "vnet_name" {
  type    = string
  default = "acctvnet"
}

variable "subnet_names" {
  versions = "< 1.2.0"
  type     = list(string)
  default  = ["subnet1"]
}

variable "subnet_names" {
  versions = ">= 1.2.0"
  type     = list(string)
  default  = ["subnet1", "subnet2", "subnet3"]
}

variable "subnet_service_endpoints" {
  versions = ">= 2.2.0"
  type     = map(list(string))
  default  = {}
}

variable "subnet_delegation" {
  versions = ">= 2.6.0"
  type     = map(map(object({ service_name = string })))
  default  = {}
}

variable "use_for_each" {
  versions = ">= 3.2.0, < 4.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "use_for_each" {
  versions = ">= 4.0.0, < 5.0.0"
  type     = bool
  nullable = false
}

variable "use_for_each" {
  versions = ">= 5.0.0"
  type     = bool
  default  = true
  nullable = false
}

variable "enable_telemetry" {
  versions = ">= 5.0.0"
  type     = bool
  default  = true
  nullable = false
}

variable "nsg_ids" {
  versions = ">= 1.2.0, < 2.0.0"
  type     = map(string)
  default  = { subnet1 = "nsgid1", subnet3 = "nsgid3" }
}

variable "nsg_ids" {
  versions = ">= 2.0.0"
  type     = map(string)
  default  = {}
}

variable "route_tables_ids" {
  versions = ">= 2.1.0"
  type     = map(string)
  default  = {}
}

data "azurerm_resource_group" "vnet" {
  versions = ">= 2.0.0, < 3.0.0"
  name     = var.resource_group_name
}

locals {
  versions = "< 2.0.0"
  location = var.location
}

locals {
  versions = ">= 2.0.0, < 2.5.0"
  location = data.azurerm_resource_group.vnet.location
}

locals {
  versions = ">= 2.5.0, < 3.0.0"
  location = var.vnet_location != null ? var.vnet_location : data.azurerm_resource_group.vnet.location
}

locals {
  versions = ">= 3.0.0"
  location = var.vnet_location
}

resource "azurerm_virtual_network" "vnet" {
  name                = var.vnet_name
  resource_group_name = var.resource_group_name
  location            = local.location
}

resource "azurerm_subnet" "subnet" {
  versions = "< 3.2.0"

  count                = length(var.subnet_names)
  name                 = var.subnet_names[count.index]
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = try(lookup(var.subnet_service_endpoints, var.subnet_names[count.index], null), null)

  dynamic "delegation" {
    for_each = try(lookup(var.subnet_delegation, var.subnet_names[count.index], {}), {})
    content {
      name = delegation.key
      service_delegation {
        name = delegation.value.service_name
      }
    }
  }
}

resource "azurerm_subnet" "subnet_count" {
  versions = ">= 3.2.0"

  count                = var.use_for_each ? 0 : length(var.subnet_names)
  name                 = var.subnet_names[count.index]
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = lookup(var.subnet_service_endpoints, var.subnet_names[count.index], null)

  dynamic "delegation" {
    for_each = lookup(var.subnet_delegation, var.subnet_names[count.index], {})
    content {
      name = delegation.key
      service_delegation {
        name = delegation.value.service_name
      }
    }
  }
}

resource "azurerm_subnet" "subnet_for_each" {
  versions = ">= 3.2.0"

  for_each             = var.use_for_each ? toset(var.subnet_names) : []
  name                 = each.key
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = lookup(var.subnet_service_endpoints, each.key, null)

  dynamic "delegation" {
    for_each = lookup(var.subnet_delegation, each.key, {})
    content {
      name = delegation.key
      service_delegation {
        name = delegation.value.service_name
      }
    }
  }
}

data "azurerm_subnet" "import" {
  versions = ">= 2.0.0, < 2.3.0"

  for_each             = var.nsg_ids
  name                 = each.key
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  depends_on           = [azurerm_subnet.subnet]
}

resource "azurerm_subnet_network_security_group_association" "vnet" {
  versions = ">= 2.0.0, < 2.3.0"

  for_each  = var.nsg_ids
  subnet_id = data.azurerm_subnet.import[each.key].id
}

resource "azurerm_subnet_route_table_association" "vnet" {
  versions = ">= 2.1.0, < 2.3.0"

  for_each  = var.route_tables_ids
  subnet_id = data.azurerm_subnet.import[each.key].id
}

output "vnet_id" {
  value = azurerm_virtual_network.vnet.id
}

output "vnet_name" {
  value = azurerm_virtual_network.vnet.name
}

output "vnet_location" {
  value = azurerm_virtual_network.vnet.location
}

output "vnet_subnets" {
  versions = "< 3.2.0"
  value    = azurerm_subnet.subnet[*].id
}

# With `use_for_each` the ids follow the sorted names, not the order of `subnet_names`.
output "vnet_subnets" {
  versions = ">= 3.2.0"
  value    = var.use_for_each ? [for subnet in azurerm_subnet.subnet_for_each : subnet.id] : azurerm_subnet.subnet_count[*].id
}

output "vnet_subnets_name_id" {
  versions = ">= 3.0.0, < 3.2.0"
  value    = { for subnet in azurerm_subnet.subnet : subnet.name => subnet.id }
}

output "vnet_subnets_name_id" {
  versions = ">= 3.2.0"

  value = merge(
    { for subnet in azurerm_subnet.subnet_count : subnet.name => subnet.id },
    { for name, subnet in azurerm_subnet.subnet_for_each : name => subnet.id },
  )
}
