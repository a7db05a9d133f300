variable "keda" {
  type    = bool
  default = false
}

module "aks" {
  source = "./aks"
  keda   = var.keda
}
