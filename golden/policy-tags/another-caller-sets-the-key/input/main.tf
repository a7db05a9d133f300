module "a" {
  source = "./module"
  tags   = {}
}

module "b" {
  source = "./module"
  tags   = { Owner = "web" }
}
