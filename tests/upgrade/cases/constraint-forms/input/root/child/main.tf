terraform {
  required_providers {
    azurerm = ">= 3.11, < 4.0"
  }
}

provider "azurerm" {
  version = "<= 3.116.0"
  features {}
}
