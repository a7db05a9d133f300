terraform {
  required_providers {
    azure = {
      source  = "hashicorp/azurerm" # Under another name.
      version = "~> 3.62.0"         # Patch releases only.
    }
    random = {
      source  = "hashicorp/random"
      version = "~> 3.0"
    }
  }
}

module "child" {
  source = "./child"
}
