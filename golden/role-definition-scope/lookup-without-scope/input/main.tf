resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "westeurope"
}

data "azurerm_role_definition" "reader" {
  name = "Reader"
}

resource "azurerm_role_assignment" "main" {
  scope              = azurerm_resource_group.main.id
  role_definition_id = data.azurerm_role_definition.reader.id
  principal_id       = "00000000-0000-0000-0000-000000000004"
}
