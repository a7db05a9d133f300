variable "tags" {
  type = map(string)
}

variable "owner" {
  type = string
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = merge(var.tags, { owner = var.owner, created = timestamp() })
}
