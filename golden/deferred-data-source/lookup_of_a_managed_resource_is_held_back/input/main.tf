resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "app" {
  name                = "app"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
}

data "azurerm_user_assigned_identity" "app" {
  name                = "app"
  resource_group_name = azurerm_resource_group.main.name

  depends_on = [azurerm_user_assigned_identity.app]
}

resource "azurerm_role_assignment" "reader" {
  scope                = azurerm_resource_group.main.id
  role_definition_name = "Reader"
  principal_id         = data.azurerm_user_assigned_identity.app.principal_id # the app
}

output "client_id" {
  value = data.azurerm_user_assigned_identity.app.client_id
}
