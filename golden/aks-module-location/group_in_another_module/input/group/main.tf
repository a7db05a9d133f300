resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

output "name" {
  value = azurerm_resource_group.main.name
}

output "region" {
  value = azurerm_resource_group.main.location
}
