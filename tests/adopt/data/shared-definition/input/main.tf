locals {
  sku = "Basic"
}

resource "azurerm_container_registry" "images" {
  name = "images"
  sku  = local.sku
}

resource "azurerm_container_registry" "charts" {
  name = "charts"
  sku  = local.sku
}
