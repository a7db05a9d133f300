terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 2.61"
    }
  }
}

provider "azurerm" {
  features {}
}
