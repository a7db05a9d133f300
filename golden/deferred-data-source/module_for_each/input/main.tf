resource "azurerm_resource_group" "main" {
  for_each = { eu = "westeurope", us = "eastus" }

  name     = each.key
  location = each.value
}

module "identity" {
  source   = "./identity"
  for_each = azurerm_resource_group.main

  resource_group_name = each.value.name

  depends_on = [azurerm_resource_group.main]
}
