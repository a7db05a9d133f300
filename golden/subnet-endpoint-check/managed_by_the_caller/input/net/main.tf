variable "subnets" {
  type = map(object({ cidr = string, endpoints = optional(list(string)) }))
}

resource "azurerm_subnet" "this" {
  for_each = var.subnets

  name                 = each.key
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
  service_endpoints    = each.value.endpoints
}

output "ids" {
  value = { for name, subnet in azurerm_subnet.this : name => subnet.id }
}
