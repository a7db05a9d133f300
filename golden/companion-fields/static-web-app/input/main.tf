resource "azurerm_linux_function_app" "main" {
  name                 = "demo-main"
  location             = "eastus"
  resource_group_name  = "demo"
  service_plan_id      = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  storage_account_name = "demo"
  site_config {}
}

resource "azurerm_static_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
}

resource "azurerm_static_web_app_function_app_registration" "main" {
  static_web_app_id = azurerm_static_web_app.main.id
  function_app_id   = azurerm_linux_function_app.main.id
}
