resource "azurerm_subnet" "nodes" {
  service_endpoints = ["Microsoft.Sql"]
}
