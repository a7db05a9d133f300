module "app" {
  source = "./module"
}

resource "azurerm_app_service_virtual_network_swift_connection" "main" {
  app_service_id = module.app.id
  subnet_id      = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo/subnets/demo"
}
