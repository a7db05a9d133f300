provider "registry.terraform.io/hashicorp/azurerm" {
  version = "4.37.0"
}
