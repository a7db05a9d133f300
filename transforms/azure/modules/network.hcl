# A virtual network with a list of subnets, whose settings are maps by subnet name.

model {
  source     = "Azure/network/azurerm"
  repository = "terraform-azurerm-network"
  folders    = [""]
  newest     = "5.3.0"
}

terraform {
  versions = ">= 4.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.0, < 4.0" }
  }
}

variable "resource_group_name" {
  versions = ">= 0.9.3, < 3.0.0"
  type     = string
  default  = "myapp-rg"
}

variable "resource_group_name" {
  versions = ">= 3.0.0"
  type     = string
}

variable "resource_group_location" {
  versions = ">= 4.1.0"
  type     = string
  default  = null
}

variable "vnet_name" {
  versions = ">= 1.1.0"
  type     = string
  default  = "acctvnet"
}

variable "subnet_names" {
  type    = list(string)
  default = ["subnet1"]
}

variable "subnet_service_endpoints" {
  versions = ">= 3.5.0"
  type     = map(list(string))
  default  = {}
}

variable "subnet_delegation" {
  versions = ">= 4.1.0"
  type = map(list(object({
    name               = string
    service_delegation = object({ name = string, actions = optional(list(string)) })
  })))
  default  = {}
  nullable = false
}

variable "use_for_each" {
  versions = ">= 4.2.0, < 5.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "use_for_each" {
  versions = ">= 5.0.0"
  type     = bool
  nullable = false
}

data "azurerm_resource_group" "network" {
  versions = ">= 3.0.0, < 4.1.0"
  name     = var.resource_group_name
}

data "azurerm_resource_group" "network" {
  versions = ">= 4.1.0"

  count = var.resource_group_location == null ? 1 : 0
  name  = var.resource_group_name
}

variable "location" {
  versions = "< 3.0.0"
  type     = string
}

locals {
  versions = "< 3.0.0"
  location = var.location
}

locals {
  versions = ">= 3.0.0, < 4.1.0"
  location = data.azurerm_resource_group.network.location
}

locals {
  versions = ">= 4.1.0"
  location = var.resource_group_location != null ? var.resource_group_location : data.azurerm_resource_group.network[0].location
}

resource "azurerm_virtual_network" "vnet" {
  name                = var.vnet_name
  resource_group_name = var.resource_group_name
  location            = local.location
}

resource "azurerm_subnet" "subnet" {
  versions = "< 4.2.0"

  count                = length(var.subnet_names)
  name                 = var.subnet_names[count.index]
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = try(lookup(var.subnet_service_endpoints, var.subnet_names[count.index], []), null)

  dynamic "delegation" {
    for_each = try(lookup(var.subnet_delegation, var.subnet_names[count.index], []), [])
    content {
      name = delegation.value.name
      service_delegation {
        name    = delegation.value.service_delegation.name
        actions = delegation.value.service_delegation.actions
      }
    }
  }
}

resource "azurerm_subnet" "subnet_count" {
  versions = ">= 4.2.0"

  count                = var.use_for_each ? 0 : length(var.subnet_names)
  name                 = var.subnet_names[count.index]
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = lookup(var.subnet_service_endpoints, var.subnet_names[count.index], [])

  dynamic "delegation" {
    for_each = lookup(var.subnet_delegation, var.subnet_names[count.index], [])
    content {
      name = delegation.value.name
      service_delegation {
        name    = delegation.value.service_delegation.name
        actions = delegation.value.service_delegation.actions
      }
    }
  }
}

resource "azurerm_subnet" "subnet_for_each" {
  versions = ">= 4.2.0"

  for_each             = var.use_for_each ? toset(var.subnet_names) : []
  name                 = each.key
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = lookup(var.subnet_service_endpoints, each.key, [])

  dynamic "delegation" {
    for_each = lookup(var.subnet_delegation, each.key, [])
    content {
      name = delegation.value.name
      service_delegation {
        name    = delegation.value.service_delegation.name
        actions = delegation.value.service_delegation.actions
      }
    }
  }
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
  versions = "< 4.2.0"
  value    = azurerm_subnet.subnet[*].id
}

# With `use_for_each` the ids follow the sorted names, not the order of `subnet_names`.
output "vnet_subnets" {
  versions = ">= 4.2.0"
  value    = var.use_for_each ? [for subnet in azurerm_subnet.subnet_for_each : subnet.id] : azurerm_subnet.subnet_count[*].id
}
