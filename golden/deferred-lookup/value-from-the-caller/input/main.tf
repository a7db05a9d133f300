resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

module "app" {
  source = "./app"
  group = azurerm_resource_group.main.name

  depends_on = [azurerm_resource_group.main]
}
