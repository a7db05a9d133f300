resource "azurerm_network_security_rule" "main" {
  name = "shop"
  destination_port_ranges = ["443"]
}
