# Written for azurerm 4.74.0. Each comment names what azurerm 5 changes.

locals {
  group     = "upgrade-from-4"
  providers = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/${local.group}/providers"
}

resource "azurerm_lb" "main" {
  name                = "main"
  location            = "eastus"
  resource_group_name = local.group

  frontend_ip_configuration {
    name                 = "front"
    public_ip_address_id = "${local.providers}/Microsoft.Network/publicIPAddresses/main"
  }
}

resource "azurerm_lb_rule" "main" {
  name                           = "main"
  loadbalancer_id                = azurerm_lb.main.id
  frontend_ip_configuration_name = "front"
  protocol                       = "Tcp"
  frontend_port                  = 80
  backend_port                   = 80
  enable_floating_ip             = true
  enable_tcp_reset               = true
}

resource "azurerm_user_assigned_identity" "main" {
  name                = "main"
  location            = "eastus"
  resource_group_name = local.group
}

resource "azurerm_federated_identity_credential" "main" {
  name                = "main"
  resource_group_name = local.group
  parent_id           = azurerm_user_assigned_identity.main.id
  audience            = ["api://AzureADTokenExchange"]
  issuer              = "https://issuer.invalid"
  subject             = "main"
}

# oidc_issuer_enabled defaults to true, and node_provisioning_profile is required.
resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "eastus"
  resource_group_name = local.group
  dns_prefix          = "lab"

  default_node_pool {
    name       = "default"
    vm_size    = "Standard_DS3_v2"
    node_count = 1
  }

  identity {
    type = "SystemAssigned"
  }
}

# A metric that is switched off has no counterpart.
resource "azurerm_monitor_diagnostic_setting" "main" {
  name               = "main"
  target_resource_id = azurerm_lb.main.id
  storage_account_id = "${local.providers}/Microsoft.Storage/storageAccounts/logs"

  dynamic "metric" {
    for_each = { AllMetrics = true, Other = false }
    content {
      category = metric.key
      enabled  = metric.value
    }
  }
}

module "platform" {
  source = "./platform"
  group  = local.group
}

# The names become the id of the namespace: through a new output,
resource "azurerm_eventhub" "traced" {
  name                = "traced"
  namespace_name      = module.platform.namespace_name
  resource_group_name = local.group
  partition_count     = 2
  message_retention   = 1
}

resource "terraform_data" "release" {
  input = "first"
}

# and built from the names, in a module whose data sources wait for a change.
module "hub" {
  source     = "./hub"
  group      = local.group
  namespace  = lower(module.platform.namespace_name)
  depends_on = [terraform_data.release]
}

# With a workspace, logs_destination must be stated.
resource "azurerm_container_app_environment" "main" {
  name                       = "main"
  location                   = "eastus"
  resource_group_name        = local.group
  log_analytics_workspace_id = "${local.providers}/Microsoft.OperationalInsights/workspaces/logs"
}
