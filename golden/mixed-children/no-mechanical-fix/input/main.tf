resource "azurerm_virtual_network" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
  address_space       = ["10.0.0.0/16"]
  dns_servers         = ["10.0.0.4"]

  subnet {
    name             = "inline"
    address_prefixes = ["10.0.1.0/24"]
  }
}

resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_virtual_network_dns_servers" "main" {
  virtual_network_id = azurerm_virtual_network.main.id
  dns_servers        = ["10.0.0.5"]
}

resource "azurerm_storage_account" "main" {
  name                     = "main"
  location                 = "westeurope"
  resource_group_name      = "main"
  account_tier             = "Standard"
  account_replication_type = "LRS"

  network_rules {
    default_action = "Deny"
  }
}

resource "azurerm_storage_account_network_rules" "main" {
  storage_account_id = azurerm_storage_account.main.id
  default_action     = "Deny"
}
