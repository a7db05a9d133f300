variable "name" {
  type = string
}

module "plan" {
  source = "../plan"
  count  = var.name == "red" ? 1 : 0
  name   = var.name
}
