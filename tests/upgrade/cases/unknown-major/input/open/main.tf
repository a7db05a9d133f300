provider "azurerm" {
  features {}
}

# Basic if azurerm 3 made it, and otherwise Standard.
resource "azurerm_public_ip" "main" {
  name                = "main"
  resource_group_name = "main"
  location            = "westeurope"
  allocation_method   = "Static"
}

# Gen1 unless azurerm 5 made it.
resource "azurerm_powerbi_embedded" "main" {
  name                = "main"
  resource_group_name = "main"
  location            = "westeurope"
  sku_name            = "A1"
  administrators      = ["admin@example.com"]
}
