locals {
  version = "1.25.6"
  patch   = split(".", local.version)[2]
}

output "kubernetes" {
  value = local.version
}
