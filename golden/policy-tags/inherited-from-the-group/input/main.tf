resource "azurerm_resource_group" "main" {
  name = "main"
  tags = { Owner = "platform" }
}

resource "azurerm_ip_group" "main" {
  name                = "main"
  resource_group_name = azurerm_resource_group.main.name
  tags                = { team = "web" }
}
