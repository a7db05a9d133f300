resource "azurerm_container_app" "main" {
  name                         = "demo"
  resource_group_name          = "demo"
  revision_mode                = "Single"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.App/managedEnvironments/demo"
  template {
    container {
      name   = "c0"
      image  = "shop:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
