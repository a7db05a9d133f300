variable "group" {}

data "azurerm_resource_group" "main" {
  name = var.group
}

resource "azurerm_public_ip" "main" {
  name = "shop"
  location = data.azurerm_resource_group.main.location
}
