variable "resource_group_name" {
  type = string
}

data "azurerm_resource_group" "this" {
  name = var.resource_group_name
}

resource "azurerm_user_assigned_identity" "this" {
  name                = "app"
  resource_group_name = var.resource_group_name
  location            = "westeurope"
  tags                = data.azurerm_resource_group.this.tags
}
