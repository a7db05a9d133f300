terraform {
  required_version = "1.5.7"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "3.62.1" # bumped monthly
    }
    random = { source = "hashicorp/random", version = "= 3.6" }
    azapi  = { source = "Azure/azapi", version = "0.6.0" }
    null   = "3.2.1"
  }
}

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
