resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = { Created = timestamp() }
  lifecycle {
    ignore_changes = [tags["Created"]]
  }
}

resource "azurerm_ip_group" "heir" {
  name                = "demo-heir"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = azurerm_ip_group.main.tags
}
