resource "azurerm_app_service_plan" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku {
    tier     = "Standard"
    size     = "S1"
    capacity = 2
  }
}

resource "azurerm_monitor_autoscale_setting" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  target_resource_id  = azurerm_app_service_plan.main.id
  profile {
    name = "default"
    capacity {
      default = 1
      minimum = 1
      maximum = 9
    }
  }
}
