provider "registry.terraform.io/hashicorp/azurerm" {
  version = "5.1.0"
}
