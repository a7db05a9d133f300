resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "westeurope"

  tags = {
    RecreateAfter = timeadd(timestamp(), "24h")
  }
}
