resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}


module "m" {
  source                          = "Azure/avm-res-documentdb-databaseaccount/azurerm"
  version                         = "0.8.0"
  name                            = "shop"
  location                        = azurerm_resource_group.main.location
  resource_group_name             = azurerm_resource_group.main.name
  network_acl_bypass_resource_ids = ["/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Synapse/workspaces/b", "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Synapse/workspaces/a"]
}
