resource "azurerm_linux_web_app" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  site_config {
    health_check_path                 = "/up"
    health_check_eviction_time_in_min = 5
  }
}
