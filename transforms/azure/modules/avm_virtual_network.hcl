# The Azure Verified Module for virtual networks. From 0.2.0 it makes its subnets with azapi, and each stands
# here as an azurerm_subnet with the forms of endpoints that the release takes. Those releases send no
# delegation actions, so their delegations are left out.

model {
  source     = "Azure/avm-res-network-virtualnetwork/azurerm"
  repository = "terraform-azurerm-avm-res-network-virtualnetwork"
  folders    = [""]
  newest     = "0.22.1"
}

terraform {
  versions = "< 0.1.3"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.7.0, < 4.0" }
  }
}

terraform {
  versions = ">= 0.1.3, < 0.2.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.71.0" }
  }
}

terraform {
  versions = ">= 0.2.0, < 0.5.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 3.71" }
  }
}

terraform {
  versions = ">= 0.5.0, < 0.9.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.116, < 5.0" }
  }
}

terraform {
  versions = ">= 0.9.0, < 0.19.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}

variable "resource_group_name" {
  versions = "< 0.11.0"
  type     = string
}

variable "subscription_id" {
  versions = ">= 0.2.0, < 0.11.0"
  type     = string
  default  = null
}

variable "parent_id" {
  versions = ">= 0.11.0"
  type     = string
}

variable "name" {
  versions = "< 0.1.3"
  type     = string
  default  = "acctvnet"
}

variable "vnet_name" {
  versions = ">= 0.1.3, < 0.1.4"
  type     = string
  default  = "acctvnet"
}

variable "name" {
  versions = ">= 0.1.4, < 0.2.0"
  type     = string
  default  = "acctvnet"
}

variable "name" {
  versions = ">= 0.2.0"
  type     = string
  default  = null
}

variable "vnet_location" {
  versions = "< 0.1.4"
  type     = string
  default  = null
}

variable "location" {
  versions = ">= 0.1.4, < 0.2.0"
  type     = string
  default  = null
}

variable "location" {
  versions = ">= 0.2.0"
  type     = string
}

variable "subnet_names" {
  versions = "< 0.1.3"
  type     = list(string)
  default  = ["subnet1"]
}

variable "subnet_service_endpoints" {
  versions = "< 0.1.3"
  type     = map(list(string))
  default  = {}
}

variable "subnet_delegation" {
  versions = "< 0.1.3"
  type = map(list(object({
    name               = string
    service_delegation = object({ name = string, actions = optional(list(string)) })
  })))
  default  = {}
  nullable = false
}

variable "subnets" {
  versions = ">= 0.1.3, < 0.1.4"
  type = map(object({
    service_endpoints = optional(set(string))
    delegations = optional(list(object({
      name               = string
      service_delegation = object({ name = string, actions = optional(list(string)) })
    })))
  }))
}

variable "subnets" {
  versions = ">= 0.1.4, < 0.2.0"
  type = map(object({
    service_endpoints = optional(set(string))
    delegations = optional(list(object({
      name               = string
      service_delegation = object({ name = string, actions = optional(list(string)) })
    })))
  }))
  default = {}
}

variable "subnets" {
  versions = ">= 0.2.0, < 0.10.0"
  type = map(object({
    name              = string
    service_endpoints = optional(set(string))
  }))
  default = {}
}

variable "subnets" {
  versions = ">= 0.10.0, < 0.15.0"
  type = map(object({
    name                            = string
    service_endpoints               = optional(list(string))
    service_endpoints_with_location = optional(list(object({ service = string, locations = optional(list(string), ["*"]) })))
  }))
  default = {}
}

variable "subnets" {
  versions = ">= 0.15.0, < 0.20.0"
  type = map(object({
    name                            = string
    service_endpoints_with_location = optional(list(object({ service = string, locations = optional(list(string), ["*"]) })))
  }))
  default = {}
}

variable "subnets" {
  versions = ">= 0.20.0"
  type = map(object({
    name              = string
    service_endpoints = optional(set(string))
  }))
  default = {}
}

resource "azurerm_virtual_network" "vnet" {
  versions = "< 0.2.0"

  name                = try(var.name, var.vnet_name)
  resource_group_name = var.resource_group_name
  location            = try(var.location, var.vnet_location)
}

resource "azurerm_subnet" "subnet" {
  versions = "< 0.1.3"

  for_each             = toset(var.subnet_names)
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

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.1.3, < 0.2.0"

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

data "azurerm_client_config" "this" {
  versions = ">= 0.2.0, < 0.11.0"
}

locals {
  versions = ">= 0.2.0, < 0.11.0"

  subscription_id     = coalesce(var.subscription_id, data.azurerm_client_config.this.subscription_id)
  parent_id           = "/subscriptions/${local.subscription_id}/resourceGroups/${var.resource_group_name}"
  resource_group_name = var.resource_group_name
}

locals {
  versions = ">= 0.11.0"

  parent_id           = var.parent_id
  resource_group_name = basename(var.parent_id)
}

resource "azapi_resource" "vnet" {
  versions = ">= 0.2.0"

  name      = var.name
  location  = var.location
  parent_id = local.parent_id
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.2.0, < 0.10.0"

  for_each             = var.subnets
  name                 = each.value.name
  resource_group_name  = local.resource_group_name
  virtual_network_name = azapi_resource.vnet.name
  service_endpoints    = each.value.service_endpoints
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.10.0, < 0.15.0"

  for_each                        = var.subnets
  name                            = each.value.name
  resource_group_name             = local.resource_group_name
  virtual_network_name            = azapi_resource.vnet.name
  ignore_null_property            = true
  service_endpoints               = each.value.service_endpoints
  service_endpoints_with_location = each.value.service_endpoints_with_location
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.15.0, < 0.20.0"

  for_each                        = var.subnets
  name                            = each.value.name
  resource_group_name             = local.resource_group_name
  virtual_network_name            = azapi_resource.vnet.name
  service_endpoints_with_location = each.value.service_endpoints_with_location
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.20.0"

  for_each             = var.subnets
  name                 = each.value.name
  resource_group_name  = local.resource_group_name
  virtual_network_name = azapi_resource.vnet.name
  service_endpoints    = each.value.service_endpoints
}

output "vnet_id" {
  versions = "< 0.1.3"
  value    = azurerm_virtual_network.vnet.id
}

output "vnet_name" {
  versions = "< 0.1.3"
  value    = azurerm_virtual_network.vnet.name
}

output "virtual_network_id" {
  versions = ">= 0.1.4, < 0.2.0"
  value    = azurerm_virtual_network.vnet.id
}

output "resource_id" {
  versions = ">= 0.2.0"
  value    = azapi_resource.vnet.id
}

output "name" {
  versions = ">= 0.2.0"
  value    = azapi_resource.vnet.name
}

output "resource" {
  versions = ">= 0.2.0"
  value    = azapi_resource.vnet
}

output "subnet_ids" {
  versions = "< 0.1.3"
  value    = { for name, subnet in azurerm_subnet.subnet : name => subnet.id }
}

output "subnets" {
  versions = ">= 0.1.3, < 0.2.0"

  value = {
    for name, subnet in azurerm_subnet.subnet : name => {
      id               = subnet.id
      address_prefixes = subnet.address_prefixes
      resource_group   = subnet.resource_group_name
      virtual_network  = subnet.virtual_network_name
    }
  }
}

# In 0.2.0 this output holds the peerings instead.
output "subnets" {
  versions = ">= 0.2.1"

  value = {
    for key, subnet in azurerm_subnet.subnet : key => {
      resource_id      = subnet.id
      resource         = subnet
      name             = subnet.name
      address_prefixes = subnet.address_prefixes
    }
  }
}
