variable "blob" {
  type = bool
}

module "aks" {
  source = "./aks"

  settings = { subnet = module.aks.subnet, blob = var.blob }
}
