mock_provider "azurerm" {
  mock_resource "azurerm_route_table" {
    defaults = {
      disable_bgp_route_propagation = true
    }
  }
}

run "isolated" {
  assert {
    condition     = azurerm_route_table.literal.disable_bgp_route_propagation == true
    error_message = "It learns routes."
  }
}
