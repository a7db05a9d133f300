from transforms.kubernetes.aks_module_location import AksModuleLocation
from transforms.kubernetes.kube_dashboard import KubeDashboard
from transforms.kubernetes.kubernetes_version_pin import KubernetesVersionPin
from transforms.kubernetes.workload_autoscaler_profile import WorkloadAutoscalerProfile

RULES = (AksModuleLocation(), KubeDashboard(), KubernetesVersionPin(), WorkloadAutoscalerProfile())
