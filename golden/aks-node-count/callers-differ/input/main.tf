module "scaled" {
  source = "./pool"

  autoscale = true
}

module "manual" {
  source = "./pool"

  autoscale = false
}
