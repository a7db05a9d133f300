resource "azurerm_linux_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {
    always_on = true
  }
}

resource "azurerm_linux_web_app" "silent" {
  name                = "demo-silent"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {}
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
}
