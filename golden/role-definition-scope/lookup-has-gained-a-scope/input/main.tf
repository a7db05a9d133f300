data "azurerm_role_definition" "main" {
  name  = "Reader"
  scope = "/subscriptions/0"
}

resource "azurerm_role_assignment" "main" {
  scope              = "/subscriptions/0/resourceGroups/demo"
  role_definition_id = data.azurerm_role_definition.main.id
  principal_id       = "someone"
}
