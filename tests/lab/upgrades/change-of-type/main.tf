resource "azurerm_app_service_plan" "main" {
  count               = 2
  name                = "main-${count.index}"
  location            = "eastus"
  resource_group_name = "upgrade-types"
  kind                = "Linux"
  reserved            = true

  sku {
    tier     = "Standard"
    size     = "S1"
    capacity = 2
  }
}

module "team" {
  source   = "./plan"
  for_each = toset(["red", "blue"])
  name     = each.key
}
