module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"
}

module "network" {
  source  = "Azure/avm-res-network-virtualnetwork/azurerm//modules/subnet"
  version = "0.8.1"
}

module "private" {
  source  = "terraform.example.com/team/naming/azurerm"
  version = "v1.2.3"
}
