variable "l" {
  type    = string
  default = null
}

resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "x"
}

module "aks" {
  source              = "Azure/aks/azurerm"
  version             = "7.3.0"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.l
  depends_on          = [azurerm_resource_group.main]
}
