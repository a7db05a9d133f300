resource "azurerm_subnet" "database" {
  name                 = "database"
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_postgresql_flexible_server" "main" {
  name                = "orders"
  location            = "westeurope"
  resource_group_name = "apps"
  delegated_subnet_id = azurerm_subnet.database.id
}
