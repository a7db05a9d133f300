resource "azurerm_linux_virtual_machine" "main" {
  name = "shop"
  source_image_reference {
    version = "latest"
  }
}
