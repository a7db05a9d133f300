resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "westeurope"
}

variable "role" {
  type = string
}

resource "azurerm_role_assignment" "main" {
  scope              = azurerm_resource_group.main.id
  role_definition_id = var.role
  principal_id       = "00000000-0000-0000-0000-000000000004"
}
