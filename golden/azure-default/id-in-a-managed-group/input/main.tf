resource "azurerm_linux_virtual_machine" "main" {
  name = "shop"
  size = "Standard_B2s"
}
