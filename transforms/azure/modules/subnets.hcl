# A virtual network with a map of subnets, keyed by name.

model {
  source     = "Azure/subnets/azurerm"
  repository = "terraform-azurerm-subnets"
  folders    = [""]
  newest     = "1.1.0"
}

terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.11, < 4.0" }
  }
}

variable "resource_group_name" {
  type = string
}

variable "virtual_network_name" {
  type = string
}

variable "virtual_network_location" {
  type = string
}

variable "subnets" {
  type = map(object({
    service_endpoints = optional(set(string))
    delegations = optional(list(object({
      name               = string
      service_delegation = object({ name = string, actions = optional(list(string)) })
    })))
  }))
}

resource "azurerm_virtual_network" "vnet" {
  name                = var.virtual_network_name
  resource_group_name = var.resource_group_name
  location            = var.virtual_network_location
}

resource "azurerm_subnet" "subnet" {
  for_each             = var.subnets
  name                 = each.key
  resource_group_name  = var.resource_group_name
  virtual_network_name = azurerm_virtual_network.vnet.name
  service_endpoints    = each.value.service_endpoints

  dynamic "delegation" {
    for_each = try(each.value.delegations[*], [])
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

output "vnet_subnets_name_id" {
  value = { for name, subnet in azurerm_subnet.subnet : name => subnet.id }
}
