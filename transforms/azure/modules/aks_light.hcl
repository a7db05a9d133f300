# Claranet's AKS cluster. It takes its subnets by name and builds their ids on a data source, so deferring
# its data sources always puts the cluster at risk; those that feed only lesser resources are left out.

model {
  source     = "claranet/aks-light/azurerm"
  repository = "terraform-azurerm-aks-light"
  folders    = [""]
  newest     = "8.16.1"
}

terraform {
  versions = "< 8.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 3.57" }
  }
}

terraform {
  versions = ">= 8.0.0"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}

variable "resource_group_name" {
  type = string
}

variable "location" {
  type = string
}

variable "custom_name" {
  type    = string
  default = ""
}

variable "nodes_resource_group_name" {
  type    = string
  default = null
}

variable "kubernetes_version" {
  type    = string
  default = null
}

variable "oidc_issuer_enabled" {
  type     = bool
  default  = true
  nullable = false
}

variable "aks_automatic_channel_upgrade" {
  versions = ">= 7.2.0, < 8.0.0"
  type     = string
  default  = "patch"
}

variable "automatic_upgrade_channel" {
  versions = ">= 8.0.0"
  type     = string
  default  = "patch"
}

variable "nodes_subnet" {
  type = object({
    name                 = string
    virtual_network_name = string
    resource_group_name  = optional(string)
  })
}

variable "pods_subnet" {
  type = object({
    name                 = optional(string)
    virtual_network_name = optional(string)
    resource_group_name  = optional(string)
  })
  default  = {}
  nullable = false
}

variable "storage_profile" {
  versions = ">= 7.7.0, < 8.0.0"
  type = object({
    blob_driver_enabled = optional(bool, false)
    file_driver_enabled = optional(bool, true)
  })
  default = null
}

variable "storage_profile" {
  versions = ">= 8.0.0"
  type = object({
    blob_driver_enabled = optional(bool, true)
    file_driver_enabled = optional(bool, true)
  })
  default = null
}

variable "workload_autoscaler_profile" {
  versions = ">= 8.12.0"
  type = object({
    keda_enabled                    = optional(bool)
    vertical_pod_autoscaler_enabled = optional(bool)
  })
  default = null
}

data "azurerm_subscription" "current" {}

data "azurecaf_name" "aks" {}

data "azurecaf_name" "aks_nodes_rg" {}

locals {
  subnet_id_form = "/subscriptions/${data.azurerm_subscription.current.subscription_id}/resourceGroups/%s/providers/Microsoft.Network/virtualNetworks/%s/subnets/%s"

  vnet_subnet_id = format(
    local.subnet_id_form,
    coalesce(var.nodes_subnet.resource_group_name, var.resource_group_name),
    var.nodes_subnet.virtual_network_name,
    var.nodes_subnet.name,
  )
  pod_subnet_id = var.pods_subnet.name == null ? null : format(
    local.subnet_id_form,
    coalesce(var.pods_subnet.resource_group_name, var.resource_group_name),
    var.pods_subnet.virtual_network_name,
    var.pods_subnet.name,
  )
  pool_subnets = {
    for pool in var.node_pools : pool.name => {
      vnet_subnet_id = format(
        local.subnet_id_form,
        coalesce(pool.node_subnet.resource_group_name, var.nodes_subnet.resource_group_name, var.resource_group_name),
        coalesce(pool.node_subnet.virtual_network_name, var.nodes_subnet.virtual_network_name),
        coalesce(pool.node_subnet.name, var.nodes_subnet.name),
      )
      pod_subnet_id = pool.pod_subnet.name == null && var.pods_subnet.name == null ? null : format(
        local.subnet_id_form,
        coalesce(pool.pod_subnet.resource_group_name, var.pods_subnet.resource_group_name, var.resource_group_name),
        coalesce(pool.pod_subnet.virtual_network_name, var.pods_subnet.virtual_network_name),
        coalesce(pool.pod_subnet.name, var.pods_subnet.name),
      )
    }
  }
}

variable "default_node_pool" {
  versions = "< 8.0.0"
  type = object({
    orchestrator_version = optional(string)
    enable_auto_scaling  = optional(bool, false)
    node_count           = optional(number, 1)
  })
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = "< 8.0.0"
  type = list(object({
    name                 = string
    orchestrator_version = optional(string)
    enable_auto_scaling  = optional(bool, false)
    node_count           = optional(number, 1)
    node_subnet = optional(object({
      name                 = optional(string)
      virtual_network_name = optional(string)
      resource_group_name  = optional(string)
    }), {})
    pod_subnet = optional(object({
      name                 = optional(string)
      virtual_network_name = optional(string)
      resource_group_name  = optional(string)
    }), {})
    priority        = optional(string)
    eviction_policy = optional(string)
    node_labels     = optional(map(string))
    node_taints     = optional(list(string))
  }))
  default  = []
  nullable = false
}

resource "azurerm_kubernetes_cluster" "aks" {
  versions = "< 8.0.0"

  name                      = coalesce(var.custom_name, data.azurecaf_name.aks.result)
  node_resource_group       = coalesce(var.nodes_resource_group_name, data.azurecaf_name.aks_nodes_rg.result)
  location                  = var.location
  resource_group_name       = var.resource_group_name
  oidc_issuer_enabled       = var.oidc_issuer_enabled
  kubernetes_version        = coalesce(var.kubernetes_version, data.azurerm_kubernetes_service_versions.versions.latest_version)
  automatic_channel_upgrade = try(var.aks_automatic_channel_upgrade, null)

  default_node_pool {
    orchestrator_version = var.default_node_pool.orchestrator_version
    enable_auto_scaling  = var.default_node_pool.enable_auto_scaling
    node_count           = var.default_node_pool.enable_auto_scaling ? null : var.default_node_pool.node_count
    vnet_subnet_id       = local.vnet_subnet_id
    pod_subnet_id        = local.pod_subnet_id
  }

  dynamic "storage_profile" {
    for_each = try(var.storage_profile[*], [])
    content {
      blob_driver_enabled = storage_profile.value.blob_driver_enabled
      file_driver_enabled = storage_profile.value.file_driver_enabled
    }
  }

  lifecycle {
    ignore_changes = [kubernetes_version]
  }
}

data "azurerm_kubernetes_service_versions" "versions" {
  versions = "< 8.0.0"
}

resource "azurerm_kubernetes_cluster_node_pool" "node_pools" {
  versions = "< 8.0.0"

  for_each              = { for pool in var.node_pools : pool.name => pool }
  kubernetes_cluster_id = azurerm_kubernetes_cluster.aks.id
  orchestrator_version  = each.value.orchestrator_version
  enable_auto_scaling   = each.value.enable_auto_scaling
  node_count            = each.value.enable_auto_scaling ? null : each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints           = each.value.node_taints
  vnet_subnet_id        = local.pool_subnets[each.key].vnet_subnet_id
  pod_subnet_id         = local.pool_subnets[each.key].pod_subnet_id
}

output "id" {
  versions = "< 8.0.0"
  value    = azurerm_kubernetes_cluster.aks.id
}

variable "default_node_pool" {
  versions = ">= 8.0.0"
  type = object({
    orchestrator_version = optional(string)
    auto_scaling_enabled = optional(bool, false)
    node_count           = optional(number, 1)
  })
  default  = {}
  nullable = false
}

variable "node_pools" {
  versions = ">= 8.0.0"
  type = list(object({
    name                 = string
    orchestrator_version = optional(string)
    auto_scaling_enabled = optional(bool, false)
    node_count           = optional(number, 1)
    node_subnet = optional(object({
      name                 = optional(string)
      virtual_network_name = optional(string)
      resource_group_name  = optional(string)
    }), {})
    pod_subnet = optional(object({
      name                 = optional(string)
      virtual_network_name = optional(string)
      resource_group_name  = optional(string)
    }), {})
    priority        = optional(string)
    eviction_policy = optional(string)
    node_labels     = optional(map(string))
    node_taints     = optional(list(string))
  }))
  default  = []
  nullable = false
}

resource "azurerm_kubernetes_cluster" "main" {
  versions = ">= 8.0.0"

  name                      = coalesce(var.custom_name, data.azurecaf_name.aks.result)
  node_resource_group       = coalesce(var.nodes_resource_group_name, data.azurecaf_name.aks_nodes_rg.result)
  location                  = var.location
  resource_group_name       = var.resource_group_name
  oidc_issuer_enabled       = var.oidc_issuer_enabled
  kubernetes_version        = coalesce(var.kubernetes_version, data.azurerm_kubernetes_service_versions.main.latest_version)
  automatic_upgrade_channel = var.automatic_upgrade_channel

  default_node_pool {
    orchestrator_version = var.default_node_pool.orchestrator_version
    auto_scaling_enabled = var.default_node_pool.auto_scaling_enabled
    node_count           = var.default_node_pool.auto_scaling_enabled ? null : var.default_node_pool.node_count
    vnet_subnet_id       = local.vnet_subnet_id
    pod_subnet_id        = local.pod_subnet_id
  }

  dynamic "storage_profile" {
    for_each = var.storage_profile[*]
    content {
      blob_driver_enabled = storage_profile.value.blob_driver_enabled
      file_driver_enabled = storage_profile.value.file_driver_enabled
    }
  }

  dynamic "workload_autoscaler_profile" {
    for_each = try(var.workload_autoscaler_profile[*], [])
    content {
      keda_enabled                    = workload_autoscaler_profile.value.keda_enabled
      vertical_pod_autoscaler_enabled = workload_autoscaler_profile.value.vertical_pod_autoscaler_enabled
    }
  }

  lifecycle {
    ignore_changes = [kubernetes_version]
  }
}

data "azurerm_kubernetes_service_versions" "main" {
  versions = ">= 8.0.0"
}

resource "azurerm_kubernetes_cluster_node_pool" "main" {
  versions = ">= 8.0.0"

  for_each              = { for pool in var.node_pools : pool.name => pool }
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  orchestrator_version  = each.value.orchestrator_version
  auto_scaling_enabled  = each.value.auto_scaling_enabled
  node_count            = each.value.auto_scaling_enabled ? null : each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints = release(">= 8.4.3") && each.value.priority == "Spot" ? concat(
    coalesce(each.value.node_taints, []), ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]
  ) : each.value.node_taints
  vnet_subnet_id = local.pool_subnets[each.key].vnet_subnet_id
  pod_subnet_id  = local.pool_subnets[each.key].pod_subnet_id
}

output "id" {
  versions = ">= 8.0.0"
  value    = azurerm_kubernetes_cluster.main.id
}
