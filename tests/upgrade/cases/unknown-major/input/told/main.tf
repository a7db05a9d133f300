terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}

provider "azurerm" {
  features {}
}

resource "azurerm_public_ip" "main" {
  name                = "main"
  resource_group_name = "main"
  location            = "westeurope"
  allocation_method   = "Static"
}

resource "azurerm_powerbi_embedded" "main" {
  name                = "main"
  resource_group_name = "main"
  location            = "westeurope"
  sku_name            = "A1"
  administrators      = ["admin@example.com"]
}
