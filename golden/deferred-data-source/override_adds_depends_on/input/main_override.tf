module "identity" {
  depends_on = [azurerm_resource_group.main]
}
