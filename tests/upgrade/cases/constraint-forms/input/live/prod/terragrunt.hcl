locals {
  azurerm = "3.117.1"
}

terraform {
  source = "../../unit"
}

generate "versions" {
  path      = "versions.tf"
  if_exists = "overwrite"
  contents  = <<EOF
terraform {
  required_providers {
    azurerm = { version = "${local.azurerm}" }
  }
}
EOF
}
