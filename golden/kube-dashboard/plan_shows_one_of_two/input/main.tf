module "a" {
  source = "./aks"
}

module "b" {
  source = "./aks"
}
