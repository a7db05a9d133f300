# An AKS cluster and its pools. The `v4` folder (9.3.0 to 10.x) is the same module for azurerm 4, so those
# releases admit both majors here. `ignore_changes` names only arguments that the model has.

model {
  source     = "Azure/aks/azurerm"
  repository = "terraform-azurerm-aks"
  folders    = ["", "v4"]
  newest     = "11.5.0"
}

terraform {
  versions = ">= 4.4.0, < 4.13.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 2.34" }
  }
}

terraform {
  versions = ">= 4.13.0, < 5.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 2.46" }
  }
}

terraform {
  versions = ">= 5.0.0, < 6.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 3.3" }
  }
}

terraform {
  versions = ">= 6.0.0, < 6.7.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.21, < 4.0" }
  }
}

terraform {
  versions = ">= 6.7.0, < 7.4.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.40, < 4.0" }
  }
}

terraform {
  versions = ">= 7.4.0, < 9.3.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.69, < 4.0" }
  }
}

terraform {
  versions = ">= 9.3.0, < 11.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 3.106.1, < 5.0" }
  }
}

terraform {
  versions = ">= 11.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.16, < 5.0" }
  }
}

# Inputs that only date a call.

variable "enable_role_based_access_control" {
  versions = ">= 4.3.0, < 5.0.0"
  type     = bool
  default  = false
}

variable "net_profile_docker_bridge_cidr" {
  versions = ">= 4.5.0, < 7.0.0"
  type     = string
  default  = null
}

variable "http_application_routing_enabled" {
  versions = ">= 5.0.0, < 8.0.0"
  type     = bool
  default  = false
}

variable "public_network_access_enabled" {
  versions = ">= 6.8.0, < 8.0.0"
  type     = bool
  default  = true
  nullable = false
}

variable "rbac_aad_managed" {
  versions = ">= 4.3.0, < 5.0.0"
  type     = bool
  default  = false
}

variable "rbac_aad_managed" {
  versions = ">= 5.0.0, < 10.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "rbac_aad" {
  versions = ">= 6.6.0, < 11.0.0"
  type     = bool
  default  = true
  nullable = false
}

variable "role_based_access_control_enabled" {
  versions = ">= 5.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "enable_host_encryption" {
  versions = ">= 4.13.0, < 11.0.0"
  type     = bool
  default  = false
}

# The cluster.

variable "resource_group_name" {
  type = string
}

variable "location" {
  versions = ">= 5.0.0, < 10.0.0"
  type     = string
  default  = null
}

variable "location" {
  versions = ">= 10.0.0"
  type     = string
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "kubernetes_version" {
  versions = ">= 4.5.0"
  type     = string
  default  = null
}

variable "orchestrator_version" {
  versions = ">= 4.5.0"
  type     = string
  default  = null
}

variable "automatic_channel_upgrade" {
  versions = ">= 6.3.0"
  type     = string
  default  = null
}

variable "oidc_issuer_enabled" {
  versions = ">= 5.0.0"
  type     = bool
  default  = false
}

variable "microsoft_defender_enabled" {
  versions = ">= 6.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "enable_kube_dashboard" {
  versions = ">= 4.4.0, < 4.8.0"
  type     = bool
  default  = null
}

variable "enable_kube_dashboard" {
  versions = ">= 4.8.0, < 5.0.0"
  type     = bool
  default  = false
}

variable "vnet_subnet_id" {
  versions = ">= 4.1.0, < 10.0.0"
  type     = string
  default  = null
}

variable "vnet_subnet" {
  versions = ">= 10.0.0"
  type     = object({ id = string })
  default  = null
}

variable "pod_subnet_id" {
  versions = ">= 6.3.0, < 10.0.0"
  type     = string
  default  = null
}

variable "pod_subnet" {
  versions = ">= 10.0.0"
  type     = object({ id = string })
  default  = null
}

variable "agents_count" {
  type    = number
  default = 2
}

variable "enable_auto_scaling" {
  versions = ">= 4.5.0, < 11.0.0"
  type     = bool
  default  = false
}

variable "auto_scaling_enabled" {
  versions = ">= 11.0.0"
  type     = bool
  default  = false
}

variable "azure_policy_enabled" {
  versions = ">= 5.0.0"
  type     = bool
  default  = false
}

variable "agents_pool_max_surge" {
  versions = ">= 7.2.0, < 9.0.0"
  type     = string
  default  = null
}

variable "agents_pool_max_surge" {
  versions = ">= 9.0.0"
  type     = string
  default  = "10%"
}

variable "agents_pool_drain_timeout_in_minutes" {
  versions = ">= 9.1.0"
  type     = number
  default  = null
}

variable "agents_pool_node_soak_duration_in_minutes" {
  versions = ">= 9.1.0"
  type     = number
  default  = 0
}

variable "storage_profile_enabled" {
  versions = ">= 6.4.0"
  type     = bool
  default  = false
  nullable = false
}

variable "storage_profile_blob_driver_enabled" {
  versions = ">= 6.4.0"
  type     = bool
  default  = false
}

variable "storage_profile_file_driver_enabled" {
  versions = ">= 6.4.0"
  type     = bool
  default  = true
}

variable "workload_autoscaler_profile" {
  versions = ">= 8.0.0"
  type = object({
    keda_enabled                    = optional(bool, false)
    vertical_pod_autoscaler_enabled = optional(bool, false)
  })
  default = null
}

variable "image_cleaner_enabled" {
  versions = ">= 7.5.0"
  type     = bool
  default  = false
}

variable "image_cleaner_interval_hours" {
  versions = ">= 7.5.0"
  type     = number
  default  = 48
}

variable "node_os_channel_upgrade" {
  versions = ">= 7.5.0"
  type     = string
  default  = null
}

variable "node_resource_group" {
  versions = ">= 4.15.0"
  type     = string
  default  = null
}

variable "private_dns_zone_id" {
  versions = ">= 5.0.0"
  type     = string
  default  = null
}

variable "workload_identity_enabled" {
  versions = ">= 6.2.0"
  type     = bool
  default  = false
}

data "azurerm_resource_group" "main" {
  versions = "< 10.0.0"
  name     = var.resource_group_name
}

locals {
  versions = "< 5.0.0"
  location = data.azurerm_resource_group.main.location
}

locals {
  versions = ">= 5.0.0, < 10.0.0"
  location = coalesce(var.location, data.azurerm_resource_group.main.location)
}

locals {
  versions = ">= 10.0.0"
  location = var.location
}

locals {
  versions = "< 10.0.0"

  vnet_subnet_id = try(var.vnet_subnet_id, null)
  pod_subnet_id  = try(var.pod_subnet_id, null)
}

locals {
  versions = ">= 10.0.0"

  vnet_subnet_id = try(var.vnet_subnet.id, null)
  pod_subnet_id  = try(var.pod_subnet.id, null)
}

locals {
  auto_scaling = try(var.auto_scaling_enabled, var.enable_auto_scaling, null)
  node_count   = release(">= 4.9.0") && local.auto_scaling == true ? null : var.agents_count
  upgrade_settings = [
    for surge in try(var.agents_pool_max_surge[*], []) : {
      max_surge                     = surge
      drain_timeout_in_minutes      = try(var.agents_pool_drain_timeout_in_minutes, null)
      node_soak_duration_in_minutes = try(var.agents_pool_node_soak_duration_in_minutes, null)
    }
  ]
}

resource "azurerm_kubernetes_cluster" "main" {
  location            = local.location
  resource_group_name = var.resource_group_name
  kubernetes_version  = try(var.kubernetes_version, null)
  oidc_issuer_enabled = try(var.oidc_issuer_enabled, null)
  tags                = var.tags

  dynamic "storage_profile" {
    for_each = try(var.storage_profile_enabled, false) ? [1] : []
    content {
      blob_driver_enabled = var.storage_profile_blob_driver_enabled
      file_driver_enabled = var.storage_profile_file_driver_enabled
    }
  }

  dynamic "workload_autoscaler_profile" {
    for_each = try(var.workload_autoscaler_profile[*], [])
    content {
      keda_enabled                    = workload_autoscaler_profile.value.keda_enabled
      vertical_pod_autoscaler_enabled = workload_autoscaler_profile.value.vertical_pod_autoscaler_enabled
    }
  }

  dynamic "ingress_application_gateway" {
    for_each = local.has_gateway ? [1] : []
    content {
      gateway_id = local.gateway_id
    }
  }

  dynamic "microsoft_defender" {
    for_each = try(var.microsoft_defender_enabled, false) ? [1] : []
    content {}
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = "< 5.0.0"

  addon_profile {
    dynamic "kube_dashboard" {
      for_each = release(">= 4.8.0") ? [1] : try(var.enable_kube_dashboard[*], [])
      content {
        enabled = var.enable_kube_dashboard
      }
    }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = "< 11.0.0"

  automatic_channel_upgrade = try(var.automatic_channel_upgrade, null)

  default_node_pool {
    orchestrator_version = try(var.orchestrator_version, null)
    vnet_subnet_id       = local.vnet_subnet_id
    pod_subnet_id        = local.pod_subnet_id
    enable_auto_scaling  = local.auto_scaling
    node_count           = local.node_count

    dynamic "upgrade_settings" {
      for_each = local.upgrade_settings
      content {
        max_surge                     = upgrade_settings.value.max_surge
        drain_timeout_in_minutes      = upgrade_settings.value.drain_timeout_in_minutes
        node_soak_duration_in_minutes = upgrade_settings.value.node_soak_duration_in_minutes
      }
    }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 11.0.0"

  automatic_upgrade_channel = var.automatic_channel_upgrade

  default_node_pool {
    orchestrator_version = try(var.orchestrator_version, null)
    vnet_subnet_id       = local.vnet_subnet_id
    pod_subnet_id        = local.pod_subnet_id
    auto_scaling_enabled = local.auto_scaling
    node_count           = local.node_count

    dynamic "upgrade_settings" {
      for_each = local.upgrade_settings
      content {
        max_surge                     = upgrade_settings.value.max_surge
        drain_timeout_in_minutes      = upgrade_settings.value.drain_timeout_in_minutes
        node_soak_duration_in_minutes = upgrade_settings.value.node_soak_duration_in_minutes
      }
    }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 5.0.0"

  azure_policy_enabled = var.azure_policy_enabled
  node_resource_group  = var.node_resource_group
  private_dns_zone_id  = var.private_dns_zone_id
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 6.2.0"

  workload_identity_enabled = var.workload_identity_enabled
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 7.5.0"

  image_cleaner_enabled        = var.image_cleaner_enabled
  image_cleaner_interval_hours = var.image_cleaner_interval_hours
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 7.5.0, < 11.0.0"

  node_os_channel_upgrade = var.node_os_channel_upgrade
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 11.0.0"

  node_os_upgrade_channel = var.node_os_channel_upgrade
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 7.0.0"

  lifecycle {
    ignore_changes = [kubernetes_version]
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 11.5.0"

  lifecycle {
    ignore_changes = [kubernetes_version, default_node_pool[0].orchestrator_version]
  }
}

output "aks_id" {
  value = azurerm_kubernetes_cluster.main.id
}

output "location" {
  value = azurerm_kubernetes_cluster.main.location
}

# Further pools.

variable "node_pools" {
  versions = ">= 6.8.0, < 7.2.0"
  type = map(object({
    name                 = string
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
    enable_auto_scaling  = optional(bool)
    node_count           = optional(number)
    priority             = optional(string, "Regular")
    eviction_policy      = optional(string)
    node_labels          = optional(map(string))
    node_taints          = optional(list(string))
    upgrade_settings     = optional(object({ max_surge = number }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 7.2.0, < 8.0.0"
  type = map(object({
    name                 = string
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
    enable_auto_scaling  = optional(bool)
    node_count           = optional(number)
    priority             = optional(string, "Regular")
    eviction_policy      = optional(string)
    node_labels          = optional(map(string))
    node_taints          = optional(list(string))
    upgrade_settings     = optional(object({ max_surge = string }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 8.0.0, < 9.1.0"
  type = map(object({
    name                  = string
    orchestrator_version  = optional(string)
    vnet_subnet_id        = optional(string)
    pod_subnet_id         = optional(string)
    enable_auto_scaling   = optional(bool)
    node_count            = optional(number)
    priority              = optional(string, "Regular")
    eviction_policy       = optional(string)
    node_labels           = optional(map(string))
    node_taints           = optional(list(string))
    create_before_destroy = optional(bool, true)
    upgrade_settings      = optional(object({ max_surge = string }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 9.1.0, < 10.0.0"
  type = map(object({
    name                  = string
    orchestrator_version  = optional(string)
    vnet_subnet_id        = optional(string)
    pod_subnet_id         = optional(string)
    enable_auto_scaling   = optional(bool)
    node_count            = optional(number)
    priority              = optional(string, "Regular")
    eviction_policy       = optional(string)
    node_labels           = optional(map(string))
    node_taints           = optional(list(string))
    create_before_destroy = optional(bool, true)
    upgrade_settings = optional(object({
      max_surge                     = string
      drain_timeout_in_minutes      = number
      node_soak_duration_in_minutes = number
    }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 10.0.0, < 11.0.0"
  type = map(object({
    name                  = string
    orchestrator_version  = optional(string)
    vnet_subnet           = optional(object({ id = string }))
    pod_subnet            = optional(object({ id = string }))
    enable_auto_scaling   = optional(bool)
    node_count            = optional(number)
    priority              = optional(string, "Regular")
    eviction_policy       = optional(string)
    node_labels           = optional(map(string))
    node_taints           = optional(list(string))
    create_before_destroy = optional(bool, true)
    upgrade_settings = optional(object({
      max_surge                     = string
      drain_timeout_in_minutes      = number
      node_soak_duration_in_minutes = number
    }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 11.0.0, < 11.5.0"
  type = map(object({
    name                  = string
    orchestrator_version  = optional(string)
    vnet_subnet           = optional(object({ id = string }))
    pod_subnet            = optional(object({ id = string }))
    auto_scaling_enabled  = optional(bool)
    node_count            = optional(number)
    priority              = optional(string, "Regular")
    eviction_policy       = optional(string)
    node_labels           = optional(map(string))
    node_taints           = optional(list(string))
    create_before_destroy = optional(bool, true)
    upgrade_settings = optional(object({
      max_surge                     = string
      drain_timeout_in_minutes      = number
      node_soak_duration_in_minutes = number
    }))
  }))
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 11.5.0"
  type = map(object({
    name                  = string
    orchestrator_version  = optional(string)
    vnet_subnet           = optional(object({ id = string }))
    pod_subnet            = optional(object({ id = string }))
    auto_scaling_enabled  = optional(bool)
    node_count            = optional(number)
    priority              = optional(string, "Regular")
    eviction_policy       = optional(string)
    node_labels           = optional(map(string))
    node_taints           = optional(list(string))
    create_before_destroy = optional(bool, true)
    upgrade_settings = optional(object({
      max_surge                     = optional(string)
      drain_timeout_in_minutes      = optional(number)
      node_soak_duration_in_minutes = optional(number)
    }))
  }))
  default  = {}
  nullable = false
}

locals {
  versions = ">= 8.0.0"

  pools_created_first   = { for key, pool in var.node_pools : key => pool if pool.create_before_destroy }
  pools_destroyed_first = { for key, pool in var.node_pools : key => pool if !pool.create_before_destroy }
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool" {
  versions = ">= 6.8.0, < 8.0.0"

  for_each              = var.node_pools
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  orchestrator_version  = each.value.orchestrator_version
  vnet_subnet_id        = each.value.vnet_subnet_id
  pod_subnet_id         = each.value.pod_subnet_id
  enable_auto_scaling   = each.value.enable_auto_scaling
  node_count            = each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints           = each.value.node_taints

  dynamic "upgrade_settings" {
    for_each = each.value.upgrade_settings[*]
    content {
      max_surge = upgrade_settings.value.max_surge
    }
  }
}

# Any change of a pool's inputs renames it, and so replaces it.
resource "azurerm_kubernetes_cluster_node_pool" "node_pool" {
  versions = ">= 7.0.0, < 8.0.0"
  name     = "${each.value.name}${substr(md5(jsonencode(each.value)), 0, 4)}"
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_before_destroy" {
  versions = ">= 8.0.0"

  for_each              = local.pools_created_first
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  orchestrator_version  = each.value.orchestrator_version
  vnet_subnet_id        = try(each.value.vnet_subnet.id, each.value.vnet_subnet_id, null)
  pod_subnet_id         = try(each.value.pod_subnet.id, each.value.pod_subnet_id, null)
  node_count            = each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints           = each.value.node_taints

  dynamic "upgrade_settings" {
    for_each = each.value.upgrade_settings[*]
    content {
      max_surge                     = upgrade_settings.value.max_surge
      drain_timeout_in_minutes      = try(upgrade_settings.value.drain_timeout_in_minutes, null)
      node_soak_duration_in_minutes = try(upgrade_settings.value.node_soak_duration_in_minutes, null)
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_before_destroy" {
  versions            = ">= 8.0.0, < 11.0.0"
  enable_auto_scaling = each.value.enable_auto_scaling
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_before_destroy" {
  versions             = ">= 11.0.0"
  auto_scaling_enabled = each.value.auto_scaling_enabled
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_before_destroy" {
  versions = ">= 11.5.0"

  lifecycle {
    ignore_changes = [orchestrator_version]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_after_destroy" {
  versions = ">= 8.0.0"

  for_each              = local.pools_destroyed_first
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  orchestrator_version  = each.value.orchestrator_version
  vnet_subnet_id        = try(each.value.vnet_subnet.id, each.value.vnet_subnet_id, null)
  pod_subnet_id         = try(each.value.pod_subnet.id, each.value.pod_subnet_id, null)
  node_count            = each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints           = each.value.node_taints

  dynamic "upgrade_settings" {
    for_each = each.value.upgrade_settings[*]
    content {
      max_surge                     = upgrade_settings.value.max_surge
      drain_timeout_in_minutes      = try(upgrade_settings.value.drain_timeout_in_minutes, null)
      node_soak_duration_in_minutes = try(upgrade_settings.value.node_soak_duration_in_minutes, null)
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_after_destroy" {
  versions            = ">= 8.0.0, < 11.0.0"
  enable_auto_scaling = each.value.enable_auto_scaling
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_after_destroy" {
  versions             = ">= 11.0.0"
  auto_scaling_enabled = each.value.auto_scaling_enabled
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pool_create_after_destroy" {
  versions = ">= 11.5.0"

  lifecycle {
    ignore_changes = [orchestrator_version]
  }
}

# The log workspace, whose location may come from a data source.

variable "enable_log_analytics_workspace" {
  versions = ">= 4.0.0, < 5.0.0"
  type     = bool
  default  = true
}

variable "log_analytics_workspace_enabled" {
  versions = ">= 5.0.0"
  type     = bool
  default  = true
  nullable = false
}

variable "log_analytics_workspace" {
  versions = ">= 5.0.0, < 7.3.0"
  type     = object({ id = string, name = string })
  default  = null
}

variable "log_analytics_workspace" {
  versions = ">= 7.3.0"
  type     = object({ id = string, name = string, location = optional(string) })
  default  = null
}

variable "log_analytics_solution_id" {
  versions = ">= 5.0.0, < 7.0.0"
  type     = string
  default  = null
}

variable "log_analytics_solution" {
  versions = ">= 7.0.0"
  type     = object({ id = string })
  default  = null
}

locals {
  logs      = try(var.log_analytics_workspace_enabled, var.enable_log_analytics_workspace, true)
  workspace = try(var.log_analytics_workspace, null)
}

resource "azurerm_log_analytics_workspace" "main" {
  count    = local.logs && local.workspace == null ? 1 : 0
  location = local.location
}

data "azurerm_log_analytics_workspace" "main" {
  versions = ">= 7.1.0, < 7.3.0"
  count    = local.logs ? 1 : 0
}

data "azurerm_log_analytics_workspace" "main" {
  versions = ">= 7.3.0"
  count    = local.logs && (local.workspace == null ? false : local.workspace.location == null) ? 1 : 0
}

locals {
  versions          = "< 7.1.0"
  solution_location = local.location
}

locals {
  versions          = ">= 7.1.0, < 7.3.0"
  solution_location = data.azurerm_log_analytics_workspace.main[0].location
}

locals {
  versions = ">= 7.3.0"

  solution_location = local.workspace == null ? local.location : (
    local.workspace.location != null ? local.workspace.location : data.azurerm_log_analytics_workspace.main[0].location
  )
}

resource "azurerm_log_analytics_solution" "main" {
  count    = local.logs && try(var.log_analytics_solution, var.log_analytics_solution_id, null) == null ? 1 : 0
  location = local.solution_location
}

# Roles on subnets, for an identity that a data source may look up.

variable "client_id" {
  versions = "< 4.2.0"
  type     = string
}

variable "client_id" {
  versions = ">= 4.2.0, < 5.0.0"
  type     = string
  default  = ""
}

variable "client_id" {
  versions = ">= 5.0.0"
  type     = string
  default  = ""
  nullable = false
}

variable "client_secret" {
  versions = "< 4.2.0"
  type     = string
}

variable "client_secret" {
  versions = ">= 4.2.0, < 5.0.0"
  type     = string
  default  = ""
}

variable "client_secret" {
  versions = ">= 5.0.0"
  type     = string
  default  = ""
  nullable = false
}

variable "identity_type" {
  versions = ">= 4.12.0"
  type     = string
  default  = "SystemAssigned"
}

variable "create_role_assignment_network_contributor" {
  versions = ">= 6.8.0"
  type     = bool
  default  = false
  nullable = false
}

variable "network_contributor_role_assigned_subnet_ids" {
  versions = ">= 7.3.0"
  type     = map(string)
  default  = {}
  nullable = false
}

locals {
  versions = ">= 7.3.0"

  has_identity      = var.client_id == "" || var.client_secret == ""
  looks_up_identity = local.has_identity && var.identity_type == "UserAssigned"
  principal_id      = local.looks_up_identity ? data.azurerm_user_assigned_identity.cluster_identity[0].principal_id : azurerm_kubernetes_cluster.main.identity[0].principal_id
}

locals {
  versions = ">= 7.3.0, < 10.0.0"

  role_subnets = {
    for id in distinct(compact(concat(
      [var.vnet_subnet_id],
      [for pool in var.node_pools : pool.vnet_subnet_id],
      [for pool in var.node_pools : pool.pod_subnet_id],
    ))) : id => { id = id }
  }
}

locals {
  versions = ">= 10.0.0"

  role_subnets = merge(
    { for subnet in var.vnet_subnet[*] : "vnet-subnet" => subnet },
    { for key, pool in var.node_pools : "${key}-vnet-subnet" => pool.vnet_subnet if pool.vnet_subnet != null },
    { for key, pool in var.node_pools : "${key}-pod-subnet" => pool.pod_subnet if pool.pod_subnet != null },
  )
}

data "azurerm_user_assigned_identity" "cluster_identity" {
  versions = ">= 7.3.0"
  count    = local.looks_up_identity ? 1 : 0
}

resource "azurerm_role_assignment" "network_contributor" {
  versions = ">= 7.3.0"

  for_each     = var.create_role_assignment_network_contributor && local.has_identity ? local.role_subnets : {}
  scope        = each.value.id
  principal_id = local.principal_id
}

resource "azurerm_role_assignment" "network_contributor_on_subnet" {
  versions = ">= 7.3.0"

  for_each     = var.network_contributor_role_assigned_subnet_ids
  scope        = each.value
  principal_id = local.principal_id
}

# The ingress gateway, and roles whose scopes come from data sources.

variable "enable_ingress_application_gateway" {
  versions = ">= 4.14.0, < 5.0.0"
  type     = bool
  default  = null
}

variable "ingress_application_gateway_enabled" {
  versions = ">= 5.0.0, < 8.0.0"
  type     = bool
  default  = false
  nullable = false
}

variable "ingress_application_gateway_id" {
  versions = ">= 4.14.0, < 8.0.0"
  type     = string
  default  = null
}

variable "brown_field_application_gateway_for_ingress" {
  versions = ">= 8.0.0"
  type     = object({ id = string, subnet_id = string })
  default  = null
}

variable "green_field_application_gateway_for_ingress" {
  versions = ">= 8.0.0"
  type     = object({ name = optional(string) })
  default  = null
}

variable "create_role_assignments_for_application_gateway" {
  versions = ">= 8.0.0"
  type     = bool
  default  = true
  nullable = false
}

locals {
  versions = "< 8.0.0"

  has_gateway = try(var.ingress_application_gateway_enabled, var.enable_ingress_application_gateway, false) == true
  gateway_id  = var.ingress_application_gateway_id
}

locals {
  versions = ">= 8.0.0"

  has_own_gateway   = var.brown_field_application_gateway_for_ingress != null
  has_gateway       = local.has_own_gateway || var.green_field_application_gateway_for_ingress != null
  gateway_id        = try(var.brown_field_application_gateway_for_ingress.id, null)
  own_gateway_roles = var.create_role_assignments_for_application_gateway && local.has_own_gateway ? 1 : 0
}

data "azurerm_virtual_network" "application_gateway_vnet" {
  versions = ">= 8.0.0"
  count    = local.own_gateway_roles
}

data "azurerm_resource_group" "ingress_gw" {
  versions = ">= 8.0.0"
  count    = local.own_gateway_roles
}

data "azurerm_resource_group" "aks_rg" {
  versions = ">= 8.0.0"

  count = var.create_role_assignments_for_application_gateway ? 1 : 0
  name  = var.resource_group_name
}

resource "azurerm_role_assignment" "application_gateway_existing_vnet_network_contributor" {
  versions = ">= 8.0.0"

  count = local.own_gateway_roles
  scope = data.azurerm_virtual_network.application_gateway_vnet[0].id
}

resource "azurerm_role_assignment" "application_gateway_resource_group_reader" {
  versions = ">= 8.0.0"

  count = var.create_role_assignments_for_application_gateway && local.has_gateway ? 1 : 0
  scope = local.has_own_gateway ? data.azurerm_resource_group.ingress_gw[0].id : data.azurerm_resource_group.aks_rg[0].id
}
