data "azurerm_resource_group" "main" {
  name = "apps"
}

module "identity" {
  source = "./identity"

  resource_group_name = "apps"

  depends_on = [data.azurerm_resource_group.main]
}
