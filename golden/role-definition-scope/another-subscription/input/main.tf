resource "azurerm_role_assignment" "main" {
  scope              = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main"
  role_definition_id = "/subscriptions/00000000-0000-0000-0000-000000000009/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
  principal_id       = "00000000-0000-0000-0000-000000000004"
}
