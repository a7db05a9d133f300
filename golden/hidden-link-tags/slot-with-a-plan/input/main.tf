resource "azurerm_linux_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {}
}

resource "azurerm_linux_web_app_slot" "main" {
  name           = "staging"
  app_service_id = azurerm_linux_web_app.main.id
  site_config {}
}
