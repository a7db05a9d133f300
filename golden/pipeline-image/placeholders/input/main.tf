resource "azurerm_container_app" "main" {
  name                         = "demo"
  resource_group_name          = "demo"
  revision_mode                = "Single"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.App/managedEnvironments/demo"
  template {
    container {
      name   = "c0"
      image  = "proxy:1.2"
      cpu    = 0.25
      memory = "0.5Gi"
    }
    container {
      name   = "c1"
      image  = "mcr.microsoft.com/k8se/quickstart:latest"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}

resource "azurerm_linux_web_app" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  service_plan_id     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Web/serverFarms/demo"
  site_config {
    application_stack {
      docker_image_name = "appsvc/staticsite:latest"
    }
  }
}
