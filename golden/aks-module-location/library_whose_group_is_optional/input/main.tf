variable "c" {
  type    = bool
  default = true
}

resource "azurerm_resource_group" "main" {
  count    = var.c ? 1 : 0
  name     = "apps"
  location = "x"
}

variable "n" {
  type    = string
  default = "apps"
}

module "aks" {
  source              = "Azure/aks/azurerm"
  version             = "7.3.0"
  resource_group_name = var.c ? azurerm_resource_group.main[0].name : var.n
  depends_on          = [azurerm_resource_group.main]
}
