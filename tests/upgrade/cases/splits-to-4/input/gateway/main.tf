variable "policy" {
  type    = string
  default = null
}

resource "azurerm_api_management" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
  publisher_name      = "Example"
  publisher_email     = "api@example.com"
  sku_name            = "Consumption_0"

  dynamic "policy" {
    for_each = var.policy != null ? [1] : []
    content {
      xml_content = var.policy
    }
  }
}
