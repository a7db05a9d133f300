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
