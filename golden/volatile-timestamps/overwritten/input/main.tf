locals {
  tags = { Created = timestamp() }
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = merge(local.tags, { Created = "2024-01-01" })
}
