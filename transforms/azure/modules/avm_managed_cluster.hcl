# The Azure Verified Module for AKS, in the spelling of azurerm 4. Its pools are really in nested modules.
# From 0.4.0 it uses azapi, so the arguments that drift only under azurerm are left out.

model {
  source     = "Azure/avm-res-containerservice-managedcluster/azurerm"
  repository = "terraform-azurerm-avm-res-containerservice-managedcluster"
  folders    = [""]
  newest     = "0.8.1"
}

terraform {
  versions = "< 0.1.3"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "< 4.0" }
  }
}

terraform {
  versions = ">= 0.1.3, < 0.3.1"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.0, < 5.0" }
  }
}

terraform {
  versions = ">= 0.3.1, < 0.8.1"

  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.40, < 5.0" }
  }
}

variable "location" {
  type = string
}

variable "tags" {
  type    = map(string)
  default = null
}

variable "kubernetes_version" {
  type    = string
  default = null
}

# The releases on azurerm.

variable "resource_group_name" {
  versions = "< 0.4.0"
  type     = string
}

variable "automatic_upgrade_channel" {
  versions = "< 0.4.0"
  type     = string
  default  = null
}

variable "oidc_issuer_enabled" {
  versions = "< 0.4.0"
  type     = bool
  default  = false
}

variable "defender_log_analytics_workspace_id" {
  versions = "< 0.4.0"
  type     = string
  default  = null
}

variable "ingress_application_gateway" {
  versions = "< 0.4.0"
  type     = object({ gateway_id = optional(string) })
  default  = null
}

variable "storage_profile" {
  versions = "< 0.4.0"
  type = object({
    blob_driver_enabled = optional(bool)
    file_driver_enabled = optional(bool)
  })
  default = null
}

variable "workload_autoscaler_profile" {
  versions = "< 0.4.0"
  type = object({
    keda_enabled = optional(bool)
    vpa_enabled  = optional(bool)
  })
  default = null
}

variable "default_node_pool" {
  versions = "< 0.4.0"
  type = object({
    name                 = string
    vm_size              = string
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
    auto_scaling_enabled = optional(bool, false)
    node_count           = optional(number)
    upgrade_settings = optional(object({
      max_surge                     = string
      drain_timeout_in_minutes      = optional(number)
      node_soak_duration_in_minutes = optional(number)
    }))
  })
}

variable "node_pools" {
  versions = "< 0.4.0"
  type = map(object({
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
    auto_scaling_enabled = optional(bool, false)
    node_count           = optional(number)
    priority             = optional(string)
    eviction_policy      = optional(string)
    node_labels          = optional(map(string))
    node_taints          = optional(list(string))
    upgrade_settings = optional(object({
      max_surge                     = string
      drain_timeout_in_minutes      = optional(number)
      node_soak_duration_in_minutes = optional(number)
    }))
  }))
  default = {}
}

resource "azurerm_kubernetes_cluster" "this" {
  versions = "< 0.4.0"

  location                  = var.location
  resource_group_name       = var.resource_group_name
  kubernetes_version        = var.kubernetes_version
  automatic_upgrade_channel = var.automatic_upgrade_channel
  oidc_issuer_enabled       = var.oidc_issuer_enabled
  tags                      = var.tags

  default_node_pool {
    orchestrator_version = var.default_node_pool.orchestrator_version
    vnet_subnet_id       = var.default_node_pool.vnet_subnet_id
    pod_subnet_id        = var.default_node_pool.pod_subnet_id
    auto_scaling_enabled = var.default_node_pool.auto_scaling_enabled
    node_count           = var.default_node_pool.node_count

    dynamic "upgrade_settings" {
      for_each = var.default_node_pool.upgrade_settings[*]
      content {
        max_surge                     = upgrade_settings.value.max_surge
        drain_timeout_in_minutes      = release("< 0.2.2") ? upgrade_settings.value.node_soak_duration_in_minutes : upgrade_settings.value.drain_timeout_in_minutes
        node_soak_duration_in_minutes = upgrade_settings.value.node_soak_duration_in_minutes
      }
    }
  }

  dynamic "storage_profile" {
    for_each = var.storage_profile[*]
    content {
      blob_driver_enabled = storage_profile.value.blob_driver_enabled
      file_driver_enabled = storage_profile.value.file_driver_enabled
    }
  }

  dynamic "workload_autoscaler_profile" {
    for_each = var.workload_autoscaler_profile[*]
    content {
      keda_enabled                    = workload_autoscaler_profile.value.keda_enabled
      vertical_pod_autoscaler_enabled = workload_autoscaler_profile.value.vpa_enabled
    }
  }

  dynamic "ingress_application_gateway" {
    for_each = var.ingress_application_gateway[*]
    content {
      gateway_id = ingress_application_gateway.value.gateway_id
    }
  }

  dynamic "microsoft_defender" {
    for_each = var.defender_log_analytics_workspace_id[*]
    content {
      log_analytics_workspace_id = microsoft_defender.value
    }
  }

  lifecycle {
    ignore_changes = [kubernetes_version]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "nodepools" {
  versions = "< 0.4.0"

  for_each              = var.node_pools
  kubernetes_cluster_id = azurerm_kubernetes_cluster.this.id
  orchestrator_version  = each.value.orchestrator_version
  vnet_subnet_id        = each.value.vnet_subnet_id
  pod_subnet_id         = each.value.pod_subnet_id
  auto_scaling_enabled  = each.value.auto_scaling_enabled
  node_count            = each.value.node_count
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_labels           = each.value.node_labels
  node_taints           = each.value.node_taints

  dynamic "upgrade_settings" {
    for_each = each.value.upgrade_settings[*]
    content {
      max_surge                     = upgrade_settings.value.max_surge
      drain_timeout_in_minutes      = upgrade_settings.value.drain_timeout_in_minutes
      node_soak_duration_in_minutes = upgrade_settings.value.node_soak_duration_in_minutes
    }
  }
}

# The releases on azapi.

variable "parent_id" {
  versions = ">= 0.4.0"
  type     = string
}

variable "auto_upgrade_profile" {
  versions = ">= 0.4.0"
  type     = object({ upgrade_channel = optional(string, "none") })
  default  = null
}

variable "oidc_issuer_profile" {
  versions = ">= 0.4.0"
  type     = object({ enabled = optional(bool) })
  default  = null
}

variable "addon_profile_ingress_application_gateway" {
  versions = ">= 0.4.0"
  type = object({
    enabled = bool
    config  = optional(object({ application_gateway_id = string }))
  })
  default = null
}

variable "storage_profile" {
  versions = ">= 0.4.0"
  type = object({
    blob_csi_driver = optional(object({ enabled = optional(bool) }))
    file_csi_driver = optional(object({ enabled = optional(bool) }))
  })
  default = null
}

variable "workload_auto_scaler_profile" {
  versions = ">= 0.4.0"
  type = object({
    keda                    = optional(object({ enabled = bool }))
    vertical_pod_autoscaler = optional(object({ enabled = bool }))
  })
  default = null
}

variable "default_agent_pool" {
  versions = ">= 0.4.0"
  type = object({
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
  })
  default  = {}
  nullable = false
}

variable "agent_pools" {
  versions = ">= 0.4.0"
  type = map(object({
    orchestrator_version = optional(string)
    vnet_subnet_id       = optional(string)
    pod_subnet_id        = optional(string)
  }))
  default = {}
}

resource "azurerm_kubernetes_cluster" "this" {
  versions = ">= 0.4.0"

  location                  = var.location
  kubernetes_version        = var.kubernetes_version
  tags                      = var.tags
  resource_group_name       = basename(var.parent_id)
  automatic_upgrade_channel = try(var.auto_upgrade_profile.upgrade_channel, null)
  oidc_issuer_enabled       = try(var.oidc_issuer_profile.enabled, null)

  default_node_pool {
    orchestrator_version = release(">= 0.7.2") && var.default_agent_pool.orchestrator_version == null ? var.kubernetes_version : var.default_agent_pool.orchestrator_version
    vnet_subnet_id       = var.default_agent_pool.vnet_subnet_id
    pod_subnet_id        = var.default_agent_pool.pod_subnet_id
  }

  dynamic "storage_profile" {
    for_each = var.storage_profile[*]
    content {
      blob_driver_enabled = try(storage_profile.value.blob_csi_driver.enabled, null)
      file_driver_enabled = try(storage_profile.value.file_csi_driver.enabled, null)
    }
  }

  dynamic "workload_autoscaler_profile" {
    for_each = var.workload_auto_scaler_profile[*]
    content {
      keda_enabled                    = try(workload_autoscaler_profile.value.keda.enabled, null)
      vertical_pod_autoscaler_enabled = try(workload_autoscaler_profile.value.vertical_pod_autoscaler.enabled, null)
    }
  }

  dynamic "ingress_application_gateway" {
    for_each = [for addon in var.addon_profile_ingress_application_gateway[*] : addon if addon.enabled]
    content {
      gateway_id = try(ingress_application_gateway.value.config.application_gateway_id, null)
    }
  }
}

# Later releases ignore it too, but send it in an update of its own, which drifts.
resource "azurerm_kubernetes_cluster" "this" {
  versions = ">= 0.4.0, < 0.5.7"

  lifecycle {
    ignore_changes = [kubernetes_version]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "nodepools" {
  versions = ">= 0.4.0"

  for_each              = var.agent_pools
  kubernetes_cluster_id = azurerm_kubernetes_cluster.this.id
  orchestrator_version  = release(">= 0.7.2") && each.value.orchestrator_version == null ? var.kubernetes_version : each.value.orchestrator_version
  vnet_subnet_id        = each.value.vnet_subnet_id
  pod_subnet_id         = each.value.pod_subnet_id
}

output "resource_id" {
  value = azurerm_kubernetes_cluster.this.id
}
