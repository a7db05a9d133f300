generate "versions" {
  path      = "versions.tf"
  if_exists = "overwrite"
  contents  = <<-EOF
    terraform {
      required_providers {
        random = { version = "~> 3.0" }
        azurerm = { version = "~> 3.0" }
      }
    }
    provider "azurerm" {
      subscription_id = "${get_env("X")}"
    }
  EOF
}
