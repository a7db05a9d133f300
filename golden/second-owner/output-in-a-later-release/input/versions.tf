terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "1.22.0"
    }
  }
}
