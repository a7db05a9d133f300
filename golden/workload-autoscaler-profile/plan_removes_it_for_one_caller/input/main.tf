module "old" {
  source = "./aks"
}

module "new" {
  source = "./aks"
}
