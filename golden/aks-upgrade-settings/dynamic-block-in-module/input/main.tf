module "a" {
  source = "./pool"

  drain = null
}

module "b" {
  source = "./pool"

  surge = "1"
}
