resource "azurerm_linux_web_app" "main" {
  name = "shop"
  site_config {
    application_stack {
      docker_registry_url = "acr.azurecr.io"
    }
  }
}
