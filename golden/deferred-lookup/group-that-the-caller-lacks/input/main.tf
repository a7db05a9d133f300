resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

module "app" {
  source = "./app"
  group = "rg-other"

  depends_on = [azurerm_resource_group.main]
}
