module "a" {
  source = "./module"
  grows  = true
}

module "b" {
  source = "./module"
  grows  = true
}
