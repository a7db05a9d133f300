module "one" {
  source = "./stack"
}

module "two" {
  source = "./stack"
}
