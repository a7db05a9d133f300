variable "tags" {
  type    = map(string)
  default = {}
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = var.tags
}
