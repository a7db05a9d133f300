resource "azurerm_ip_group" "main" {
  name = "main"
  tags = { owner = "platform" }
}
