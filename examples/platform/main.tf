resource "azurerm_resource_group" "main" {
  name     = "platform-${var.environment}"
  location = "westeurope"
}

module "network" {
  source = "./modules/network"

  resource_group = azurerm_resource_group.main
  subnets        = var.subnets
}

module "cluster" {
  source = "./modules/cluster"

  resource_group     = azurerm_resource_group.main
  kubernetes_version = var.kubernetes_version
  subnet_id          = module.network.subnet_ids["aks"]
  blob_driver        = var.nfs_volumes
  keda_enabled       = var.keda_enabled
}
