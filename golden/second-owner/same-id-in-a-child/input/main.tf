resource "azurerm_virtual_network" "v" {
  name = "v"
}
resource "azurerm_lb_backend_address_pool_address" "a" {
  name = "a"
  backend_address_pool_id = azurerm_lb_backend_address_pool.main.id
  virtual_network_id = azurerm_virtual_network.v.id
}


resource "azurerm_lb_backend_address_pool" "main" {
  name = "shop"
  loadbalancer_id = "a"
}
