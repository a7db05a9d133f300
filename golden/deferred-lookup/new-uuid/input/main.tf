resource "azurerm_role_assignment" "main" {
  name = uuid()
  scope = "a"
}
