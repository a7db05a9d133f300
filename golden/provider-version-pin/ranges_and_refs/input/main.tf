terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.0, < 4.0" }
    azapi   = { source = "Azure/azapi", version = "2.0.0-beta" }
    random  = { source = "hashicorp/random", version = "~> 3.6.0" }
  }
}

module "aks" {
  source             = "git::https://example.com/aks.git?ref=7.3.0"
  kubernetes_version = "1.25.6"
}
