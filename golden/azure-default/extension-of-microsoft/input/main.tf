resource "azurerm_linux_virtual_machine_scale_set" "main" {
  name = "shop"
  sku = "a"
}
