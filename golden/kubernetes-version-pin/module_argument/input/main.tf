module "dev" {
  source             = "./aks"
  kubernetes_version = "1.27.1"
}

module "prod" {
  source             = "./aks"
  kubernetes_version = "1.26.3"
  channel            = null
}
