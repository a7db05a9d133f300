environment        = "prod"
kubernetes_version = "1.31.7"
nfs_volumes        = true

subnets = {
  aks = {
    cidr              = "10.2.0.0/20"
    service_endpoints = ["Microsoft.KeyVault"]
  }
  agents = { cidr = "10.2.16.0/24" }
}
