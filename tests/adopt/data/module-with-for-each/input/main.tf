module "network" {
  source = "./network"

  subnets = {
    apps = {
      prefix    = "10.0.1.0/24"
      endpoints = ["Microsoft.KeyVault"] # for the certificates
    }
    data = {
      prefix = "10.0.2.0/24"
    }
  }

  rules = {
    https = { priority = 100, destination_port_range = "443" }
    # Until the bastion is there.
    ssh = { priority = 110, destination_port_range = "22" }
  }
}
