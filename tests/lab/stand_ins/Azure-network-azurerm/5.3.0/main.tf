# Stands in for Azure/network with `use_for_each = true`: the same inputs, addresses and output order.
variable "resource_group_name" { type = string }
variable "use_for_each" { type = bool }
variable "subnet_names" { type = list(string) }
variable "subnet_prefixes" { type = list(string) }

variable "subnet_service_endpoints" {
  type    = map(list(string))
  default = {}
}

resource "azurerm_subnet" "subnet_for_each" {
  for_each             = zipmap(var.subnet_names, var.subnet_prefixes)
  name                 = each.key
  resource_group_name  = var.resource_group_name
  virtual_network_name = var.resource_group_name
  address_prefixes     = [each.value]
  service_endpoints    = try(var.subnet_service_endpoints[each.key], [])
}

output "vnet_subnets" {
  value = values(azurerm_subnet.subnet_for_each)[*].id
}
