resource "azurerm_application_gateway" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku {
    name     = "Standard_v2"
    tier     = "Standard_v2"
    capacity = 1
  }
  gateway_ip_configuration {
    name      = "main"
    subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo/subnets/demo"
  }
  frontend_ip_configuration {
    name = "main"
  }
  frontend_port {
    name = "http"
    port = 80
  }
  backend_address_pool {
    name = "none"
  }
  backend_http_settings {
    name                  = "http"
    port                  = 80
    protocol              = "Http"
    cookie_based_affinity = "Disabled"
  }
  http_listener {
    name                           = "http"
    protocol                       = "Http"
    frontend_port_name             = "http"
    frontend_ip_configuration_name = "main"
  }
  request_routing_rule {
    name                       = "placeholder"
    priority                   = 1
    rule_type                  = "Basic"
    http_listener_name         = "http"
    backend_address_pool_name  = "none"
    backend_http_settings_name = "http"
  }
}
