resource "azurerm_service_plan" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "P1v3"
  worker_count        = 2
}

resource "azurerm_monitor_autoscale_setting" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  target_resource_id  = azurerm_service_plan.main.id
  profile {
    name = "default"
    capacity {
      default = 1
      minimum = 1
      maximum = 9
    }
  }
}

resource "azurerm_service_plan" "computed" {
  name                = "demo-computed"
  location            = "eastus"
  resource_group_name = "demo"
  os_type             = "Linux"
  sku_name            = "P1v3"
}

resource "azurerm_monitor_autoscale_setting" "computed" {
  name                = "demo-computed"
  location            = "eastus"
  resource_group_name = "demo"
  target_resource_id  = azurerm_service_plan.computed.id
  profile {
    name = "default"
    capacity {
      default = 1
      minimum = 1
      maximum = 9
    }
  }
}
