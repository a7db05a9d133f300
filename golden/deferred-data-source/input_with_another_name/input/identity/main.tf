variable "resource_group_name" {
  type = string
}

variable "region" {
  type    = string
  default = null
}

data "azurerm_resource_group" "this" {
  count = var.region == null ? 1 : 0

  name = var.resource_group_name
}

resource "azurerm_user_assigned_identity" "this" {
  name                = "app"
  resource_group_name = var.resource_group_name
  location            = var.region != null ? var.region : data.azurerm_resource_group.this[0].location
}
