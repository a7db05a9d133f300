resource "azurerm_virtual_machine_extension" "main" {
  name = "shop"
  type_handler_version = "1.0"
  auto_upgrade_minor_version = true
}
