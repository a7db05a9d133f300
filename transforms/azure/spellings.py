"""Arguments and resources that only some releases of azurerm accept, so that their use dates the code."""

from codemod import Spelling

# For each resource type, a dotted path and its releases. The empty path is the type itself.
_BY_TYPE = {
    "azurerm_kubernetes_cluster": {
        "addon_profile": "< 3.0",
        "role_based_access_control": "< 3.0",
        "automatic_channel_upgrade": ">= 2.48, < 4.0",
        "automatic_upgrade_channel": ">= 4.0",
        "node_os_channel_upgrade": ">= 3.62, < 4.0",
        "node_os_upgrade_channel": ">= 4.0",
        "storage_profile": ">= 3.35",
        "workload_autoscaler_profile": ">= 3.29",
        "workload_autoscaler_profile.vertical_pod_autoscaler_enabled": ">= 3.47",
        "default_node_pool.enable_auto_scaling": "< 4.0",
        "default_node_pool.auto_scaling_enabled": ">= 4.0",
    },
    "azurerm_kubernetes_cluster_node_pool": {
        "enable_auto_scaling": "< 4.0",
        "auto_scaling_enabled": ">= 4.0",
    },
    "azurerm_orchestrated_virtual_machine_scale_set": {"os_disk": ">= 2.86"},
    "azurerm_subnet": {
        "address_prefix": "< 3.0",
        "service_endpoints": "< 5.0",
        "service_endpoint": ">= 5.0",
    },
}

SPELLINGS = tuple(
    Spelling(resource_type, tuple(filter(None, path.split("."))), versions)
    for resource_type, paths in _BY_TYPE.items()
    for path, versions in paths.items()
)
