resource "azurerm_service_plan" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "P1v3"
  worker_count        = 2
}

resource "azurerm_service_plan" "unset" {
  name                = "demo-unset"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "P1v3"
}

resource "azurerm_service_plan" "basic" {
  name                = "demo-basic"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "B1"
  worker_count        = 2
}
