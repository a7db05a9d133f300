locals {
  tags = {
    team      = "web"
    CreatedOn = formatdate("YYYY-MM-DD", timestamp())
  }
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = merge(local.tags, { tier = "edge" })
}

module "inner" {
  source = "./module"
  tags   = local.tags
}
