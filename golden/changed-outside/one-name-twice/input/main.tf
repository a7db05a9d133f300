resource "azurerm_private_dns_zone_virtual_network_link" "main" {
  name                  = "main"
  resource_group_name   = "rg-shop"
  private_dns_zone_name = "shop.internal"
  virtual_network_id    = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Network/virtualNetworks/hub"
}

resource "azurerm_private_dns_zone_virtual_network_link" "other" {
  name                  = "main"
  resource_group_name   = "rg-shop"
  private_dns_zone_name = "shop.internal"
  virtual_network_id    = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Network/virtualNetworks/spoke"
}
