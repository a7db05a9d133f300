resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

variable "pw" {
  sensitive = true
}

resource "azurerm_windows_virtual_machine" "main" {
  name                = "shop"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  admin_username      = "ops"
  admin_password      = var.pw
  custom_data         = base64encode("x")
}
