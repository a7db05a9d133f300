from transforms.kubernetes.aks_module_location import AksModuleLocation
from transforms.kubernetes.aks_node_count import AksNodeCount
from transforms.kubernetes.aks_oidc_issuer import AksOidcIssuer
from transforms.kubernetes.aks_policy_addons import AksPolicyAddons
from transforms.kubernetes.aks_spot_defaults import AksSpotDefaults
from transforms.kubernetes.aks_upgrade_settings import AksUpgradeSettings
from transforms.kubernetes.kube_dashboard import KubeDashboard
from transforms.kubernetes.kubernetes_version_pin import KubernetesVersionPin
from transforms.kubernetes.workload_autoscaler_profile import WorkloadAutoscalerProfile

RULES = (
    AksModuleLocation(),
    AksNodeCount(),
    AksOidcIssuer(),
    AksPolicyAddons(),
    AksSpotDefaults(),
    AksUpgradeSettings(),
    KubeDashboard(),
    KubernetesVersionPin(),
    WorkloadAutoscalerProfile(),
)
