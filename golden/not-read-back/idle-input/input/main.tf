resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

module "storage" {
  source  = "Azure/avm-res-storage-storageaccount/azurerm"
  version = "0.6.7"

  name                = "stassets"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name

  network_rules = {
    default_action = "Allow"
    bypass         = ["AzureServices"]
  }
}
