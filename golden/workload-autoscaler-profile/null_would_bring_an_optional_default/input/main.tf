variable "keda" {
  type    = bool
  default = false
}

module "a" {
  source = "./a"
  c      = { keda = var.keda }
}
