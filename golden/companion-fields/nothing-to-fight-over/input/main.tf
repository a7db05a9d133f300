resource "azurerm_mssql_server" "main" {
  name                         = "demo-main"
  location                     = "eastus"
  resource_group_name          = "demo"
  version                      = "12.0"
  administrator_login          = "demo"
  administrator_login_password = "Made-up-1234"
}

resource "azurerm_mssql_server_transparent_data_encryption" "main" {
  server_id = azurerm_mssql_server.main.id
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  cidrs               = ["10.1.0.0/24"]
}

resource "azurerm_ip_group_cidr" "main" {
  ip_group_id = azurerm_ip_group.main.id
  cidr        = "10.0.0.0/24"
}
