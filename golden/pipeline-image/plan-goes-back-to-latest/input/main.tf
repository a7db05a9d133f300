resource "azurerm_container_app" "main" {
  name = "main"
  template {
    container {
      name  = "web"
      image = "web:latest"
    }
  }
}
