variable "group" {
  type = string
}

variable "namespace" {
  type = string
}

resource "azurerm_eventhub" "built" {
  name                = "built"
  namespace_name      = var.namespace
  resource_group_name = var.group
  partition_count     = 2
  message_retention   = 1
}
