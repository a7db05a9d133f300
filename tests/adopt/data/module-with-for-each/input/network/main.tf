variable "subnets" {
  type = map(object({ prefix = string, endpoints = optional(list(string), []) }))
}

variable "rules" {
  type = map(object({ priority = number, destination_port_range = string }))
}

resource "azurerm_subnet" "all" {
  for_each = var.subnets

  name              = each.key
  address_prefixes  = [each.value.prefix]
  service_endpoints = each.value.endpoints
}

resource "azurerm_network_security_group" "main" {
  name = "main"

  dynamic "security_rule" {
    for_each = var.rules

    content {
      name                   = security_rule.key
      priority               = security_rule.value.priority
      destination_port_range = security_rule.value.destination_port_range
    }
  }
}
