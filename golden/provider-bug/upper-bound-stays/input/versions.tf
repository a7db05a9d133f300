terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.0, < 4.38"
    }
  }
}

provider "azurerm" {
  features {}
}
