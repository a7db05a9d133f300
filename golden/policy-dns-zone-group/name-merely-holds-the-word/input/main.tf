resource "azurerm_private_dns_zone" "vault" {
  name = "privatelink.vaultcore.azure.net"
}

resource "azurerm_private_endpoint" "main" {
  name = "main"

}
