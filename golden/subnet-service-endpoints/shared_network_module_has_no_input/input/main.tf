module "net" {
  source = "./net"
  subnets = {
    aks = {
      cidr = "10.0.1.0/24"
    }
    data = {
      cidr = "10.0.2.0/24"
    }
  }
}

module "aks" {
  source    = "./aks"
  subnet_id = module.net.ids["aks"]
}
