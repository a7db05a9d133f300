resource "azurerm_logic_app_standard" "main" {
  name = "main"

}

resource "azurerm_app_service_virtual_network_swift_connection" "main" {
  app_service_id = azurerm_logic_app_standard.main.id
  subnet_id      = "subnet"
}
