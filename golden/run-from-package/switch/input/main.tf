resource "azurerm_linux_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  app_settings = {
    MODE = "live"
  }
  site_config {}
}
