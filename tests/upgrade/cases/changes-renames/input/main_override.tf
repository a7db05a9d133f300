resource "azurerm_route_table" "negated" {
  disable_bgp_route_propagation = false
}
