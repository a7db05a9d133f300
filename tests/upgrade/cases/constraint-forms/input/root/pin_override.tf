terraform {
  required_providers {
    azure = { source = "hashicorp/azurerm", version = "=3.62.1" }
  }
}
