variable "rg" {
  type    = string
  default = "apps"
}

resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "x"
}

module "aks" {
  source              = "Azure/aks/azurerm"
  version             = "7.3.0"
  resource_group_name = var.rg
  depends_on          = [azurerm_resource_group.main]
}
