environment        = "dev"
kubernetes_version = "1.32"
keda_enabled       = true

subnets = {
  aks    = { cidr = "10.1.0.0/20" }
  agents = { cidr = "10.1.16.0/24" }
}
