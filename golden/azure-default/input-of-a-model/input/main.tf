resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}


module "m" {
  source              = "Azure/aks/azurerm"
  version             = "9.1.0"
  prefix              = "shop"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name

}
