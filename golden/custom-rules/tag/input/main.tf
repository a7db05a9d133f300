locals {
  tags = {
    team = "web"
  }
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
}

resource "azurerm_ip_group" "first" {
  name                = "demo-first"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = local.tags
}

resource "azurerm_service_plan" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "P1v3"
  tags                = local.tags
}

resource "azurerm_ip_group" "merged" {
  name                = "demo-merged"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = merge(local.tags, { tier = "edge" })
}

resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
}
