"""One drifting resource for each kind of edit, with a hole where its value goes."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.lab.harness.resources import block, cluster, node_pool, resource, subnet
from tests.lab.harness.scenario import change


@dataclass(frozen=True, kw_only=True)
class Subject:
    edit: str
    # From the code of the value, more lines for the block, and the address of its one instance.
    write: Callable[[str, str, str], str]
    address: str
    # The steps from the resource to the value.
    path: tuple[str | int, ...]
    type: str
    # None if the definition lacks it.
    value: object
    # What its author may have changed it to since the last apply.
    edited: tuple[object, ...]
    azure: Callable
    rule: str = "all"
    # Azure returns no block for it, so that a reader needs a fallback.
    is_dropped: bool = False
    # A line that its author may have added.
    addition: str = 'tags = { added = "later" }'


AKS = "azurerm_kubernetes_cluster.main"
SCALING = "auto_scaling_enabled = true\nmin_count = 1\nmax_count = 5"


def _pinned(value, more, _):
    return cluster('automatic_upgrade_channel = "patch"', f"kubernetes_version = {value}", more)


def _endpoints(value, more, address):
    driver = block("storage_profile", "blob_driver_enabled = true")
    pool = f"node_count = 1\nvnet_subnet_id = {address}.id"
    return subnet(f"service_endpoints = {value}", more) + cluster(driver, pool=pool)


def _pool(value, more, _):
    return cluster() + node_pool(SCALING, f"node_count = {value}", more)


def _inflating(value, more, _):
    settings = 'sku = "Standard"\nauto_inflate_enabled = true\nmaximum_throughput_units = 10'
    return resource("eventhub_namespace", settings, f"capacity = {value}", more, name="events")


def _keda(value, more, _):
    return cluster(block("workload_autoscaler_profile", f"keda_enabled = {value}"), more)


def _tagged(value, more, _):
    return resource("network_security_group", f"tags = {value}", more)


def _subnet(edit, value):
    services = [{"service": name} for name in (*(value or ()), "Microsoft.Storage")]
    return Subject(
        edit=edit,
        write=_endpoints,
        address="azurerm_subnet.main",
        path=("service_endpoints",),
        type="list(string)",
        value=value,
        edited=(["Microsoft.KeyVault", "Microsoft.Sql"], ["Microsoft.Web"]),
        azure=change("subnets/main", {"properties.serviceEndpoints": services}),
        addition='private_endpoint_network_policies = "Enabled"',
    )


SUBJECTS = [
    Subject(
        edit="set",
        write=_pinned,
        address=AKS,
        path=("kubernetes_version",),
        type="string",
        value="1.25.6",
        edited=("1.26",),
        azure=change(
            "managedClusters/main",
            {"properties.kubernetesVersion": "1.25.11", "properties.currentKubernetesVersion": "1.25.11"},
        ),
    ),
    _subnet("add an item", ["Microsoft.Sql"]),
    _subnet("add a key", None),
    Subject(
        edit="remove",
        write=_pool,
        address="azurerm_kubernetes_cluster_node_pool.extra",
        path=("node_count",),
        type="number",
        value=2,
        edited=(3,),
        azure=change("agentPools/extra", {"properties.count": 4}),
    ),
    Subject(
        edit="ignore",
        write=_inflating,
        address="azurerm_eventhub_namespace.events",
        path=("capacity",),
        type="number",
        value=2,
        edited=(3,),
        azure=change("namespaces/events", {"sku.capacity": 10}),
    ),
    Subject(
        edit="wrap",
        write=_keda,
        address=AKS,
        path=("workload_autoscaler_profile", 0, "keda_enabled"),
        type="bool",
        is_dropped=True,
        value=False,
        edited=(True,),
        azure=lambda _store, _group: None,
    ),
    Subject(
        edit="adopt",
        rule="adopt",
        write=_tagged,
        address="azurerm_network_security_group.main",
        path=("tags",),
        type="map(string)",
        value={"team": "a", "tier": "web"},
        edited=({"team": "c", "tier": "web"}, {"team": "a"}),
        azure=change("networkSecurityGroups/main", {"tags": {"team": "b", "cost": "42"}}),
        addition="",
    ),
]
