resource "azurerm_static_web_app" "docs" {
  name                = "docs"
  location            = "westeurope"
  resource_group_name = "demo"
}
