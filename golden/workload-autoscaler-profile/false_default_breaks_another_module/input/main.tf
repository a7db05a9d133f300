variable "keda" {
  type    = bool
  default = false
}

module "a" {
  source = "./a"
  keda   = var.keda
}

module "b" {
  source = "./b"
  keda   = var.keda
}
