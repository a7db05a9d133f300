provider "azurerm" {
  features {}
}

resource "azurerm_kubernetes_cluster" "this" {
  for_each = { for row in csvdecode(file("${path.module}/clusters.csv")) : row.name => row }

  name                      = each.key
  kubernetes_version        = each.value.version
  automatic_upgrade_channel = "patch"
}
