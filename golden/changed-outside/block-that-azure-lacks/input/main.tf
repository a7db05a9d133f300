resource "azurerm_windows_virtual_machine" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  plan {
    name      = "byol"
    product   = "appliance"
    publisher = "vendor"
  }
}
