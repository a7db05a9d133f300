resource "azurerm_private_endpoint" "main" {
  name = "shop"
  subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Network/virtualNetworks/v/subnets/a"
}
