terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 2.20"
    }
  }
}

provider "azurerm" {
  features {}
}
