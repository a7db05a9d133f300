terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "1.40.0"
    }
  }
}
