resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "westeurope"
}

data "azurerm_role_definition" "reader" {
  name = "Reader"
}

data "azurerm_role_definition" "scoped" {
  name  = "Reader"
  scope = azurerm_resource_group.main.id
}

resource "azurerm_role_assignment" "main" {
  scope              = "/providers/Microsoft.Management/managementGroups/root"
  role_definition_id = data.azurerm_role_definition.reader.id
  principal_id       = "00000000-0000-0000-0000-000000000004"
}

resource "azurerm_role_assignment" "scoped" {
  scope              = azurerm_resource_group.main.id
  role_definition_id = data.azurerm_role_definition.scoped.id
  principal_id       = "00000000-0000-0000-0000-000000000004"
}

resource "azurerm_role_assignment" "own" {
  scope              = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main"
  role_definition_id = "/subscriptions/00000000-0000-0000-0000-000000000001/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
  principal_id       = "00000000-0000-0000-0000-000000000004"
}
