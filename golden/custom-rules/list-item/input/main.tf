locals {
  endpoints = [
    "Microsoft.Sql", # reports
  ]
}

resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_subnet" "data" {
  name                 = "data"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
  service_endpoints    = local.endpoints
}

resource "azurerm_subnet" "fine" {
  name                 = "fine"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
  service_endpoints    = ["Microsoft.KeyVault"]
}
