# One subnet of the Azure Verified Module for virtual networks. It is made with azapi, and stands here as an
# azurerm_subnet with the forms of endpoints that the release takes.

model {
  source     = "Azure/avm-res-network-virtualnetwork/azurerm"
  repository = "terraform-azurerm-avm-res-network-virtualnetwork"
  folders    = ["modules/subnet"]
  newest     = "0.22.1"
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

variable "name" {
  type = string
}

variable "virtual_network" {
  versions = "< 0.11.0"
  type     = object({ resource_id = string })
}

variable "parent_id" {
  versions = ">= 0.11.0"
  type     = string
}

variable "service_endpoints" {
  versions = "< 0.10.0"
  type     = set(string)
  default  = null
}

variable "service_endpoints" {
  versions = ">= 0.10.0, < 0.15.0"
  type     = list(string)
  default  = null
}

variable "service_endpoints_with_location" {
  versions = ">= 0.10.0, < 0.20.0"
  type     = list(object({ service = string, locations = optional(list(string), ["*"]) }))
  default  = null
}

variable "service_endpoints" {
  versions = ">= 0.20.0"
  type     = set(string)
  default  = null
}

locals {
  network = split("/", try(var.parent_id, var.virtual_network.resource_id))
}

resource "azurerm_subnet" "subnet" {
  versions = "< 0.10.0"

  name                 = var.name
  resource_group_name  = local.network[4]
  virtual_network_name = local.network[8]
  service_endpoints    = var.service_endpoints
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.10.0, < 0.15.0"

  name                            = var.name
  resource_group_name             = local.network[4]
  virtual_network_name            = local.network[8]
  ignore_null_property            = true
  service_endpoints               = var.service_endpoints
  service_endpoints_with_location = var.service_endpoints_with_location
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.15.0, < 0.20.0"

  name                            = var.name
  resource_group_name             = local.network[4]
  virtual_network_name            = local.network[8]
  service_endpoints_with_location = var.service_endpoints_with_location
}

resource "azurerm_subnet" "subnet" {
  versions = ">= 0.20.0"

  name                 = var.name
  resource_group_name  = local.network[4]
  virtual_network_name = local.network[8]
  service_endpoints    = var.service_endpoints
}

output "resource_id" {
  value = azurerm_subnet.subnet.id
}

output "resource" {
  value = azurerm_subnet.subnet
}

output "name" {
  versions = ">= 0.4.0"
  value    = azurerm_subnet.subnet.name
}
