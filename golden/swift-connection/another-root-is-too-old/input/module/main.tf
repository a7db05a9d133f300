resource "azurerm_linux_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {}
}

resource "azurerm_linux_web_app" "unconnected" {
  name                = "demo-unconnected"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {}
}

resource "azurerm_app_service_virtual_network_swift_connection" "main" {
  app_service_id = azurerm_linux_web_app.main.id
  subnet_id      = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo/subnets/demo"
}
