resource "azurerm_private_endpoint" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  count               = 2
  subnet_id           = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo/subnets/demo"
  private_service_connection {
    name                           = "vault"
    is_manual_connection           = false
    private_connection_resource_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.KeyVault/vaults/demo"
  }
}
