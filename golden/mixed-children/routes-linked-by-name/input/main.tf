resource "azurerm_route_table" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"

  route {
    name           = "out"
    address_prefix = "0.0.0.0/0"
    next_hop_type  = "Internet"
  }
}

resource "azurerm_route" "extra" {
  resource_group_name = "main"
  route_table_name    = "main"

  name           = "extra"
  address_prefix = "0.0.0.0/0"
  next_hop_type  = "Internet"
}
