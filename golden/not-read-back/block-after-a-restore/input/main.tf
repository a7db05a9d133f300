resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

variable "nic_id" {
  type = string
}

variable "admin_password" {
  type      = string
  sensitive = true
}

module "vm" {
  source = "./modules/vm"

  name                = "vm-erp"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  nic_id              = var.nic_id
  admin_password      = var.admin_password
  image               = { publisher = "MicrosoftWindowsServer", offer = "WindowsServer", sku = "2022-datacenter-g2", version = "latest" }
}
