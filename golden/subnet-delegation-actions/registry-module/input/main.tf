module "network" {
  source  = "Azure/subnets/azurerm"
  version = "1.0.0"

  resource_group_name      = "main"
  virtual_network_name     = "main"
  virtual_network_location = "westeurope"
  subnets = {
    web = {
      delegations = [{
        name = "web"
        service_delegation = {
          name = "Microsoft.Web/serverFarms"
        }
      }]
    }
  }
}
