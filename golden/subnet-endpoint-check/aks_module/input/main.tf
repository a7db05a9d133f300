resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

variable "subnet_id" {
  type = string
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  prefix                              = "apps"
  resource_group_name                 = azurerm_resource_group.main.name
  vnet_subnet_id                      = var.subnet_id
  storage_profile_enabled             = true
  storage_profile_blob_driver_enabled = true
}
