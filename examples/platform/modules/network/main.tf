variable "resource_group" {
  type = object({ name = string, location = string })
}

variable "subnets" {
  type = map(object({ cidr = string, service_endpoints = list(string) }))
}

resource "azurerm_virtual_network" "this" {
  name                = "platform"
  resource_group_name = var.resource_group.name
  location            = var.resource_group.location
  address_space       = ["10.0.0.0/8"]
}

resource "azurerm_subnet" "this" {
  for_each = var.subnets

  name                 = each.key
  resource_group_name  = var.resource_group.name
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = [each.value.cidr]
  service_endpoints    = each.value.service_endpoints
}

output "subnet_ids" {
  value = { for name, subnet in azurerm_subnet.this : name => subnet.id }
}
