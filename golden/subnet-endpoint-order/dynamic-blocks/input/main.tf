variable "endpoints" {
  default = ["Microsoft.Storage", "Microsoft.Sql"]
}

resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  dynamic "service_endpoint" {
    for_each = var.endpoints
    content {
      service = service_endpoint.value
    }
  }
}
