resource "azurerm_linux_web_app" "a" {
  name = "a"
}


resource "azurerm_role_assignment" "main" {
  name = "shop"
  principal_id = azurerm_linux_web_app.a.identity[0].principal_id
}
