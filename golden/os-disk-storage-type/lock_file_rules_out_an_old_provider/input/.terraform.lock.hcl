provider "registry.terraform.io/hashicorp/azurerm" {
  version = "2.99.0"
}
