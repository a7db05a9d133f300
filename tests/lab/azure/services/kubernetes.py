"""AKS. A cluster's first pool is both a part of its body and a child resource."""

from tests.lab.azure.service import NOT_FOUND, Reply, Service
from tests.lab.azure.store import fill, parent_of

service = Service()

CLUSTER = "Microsoft.ContainerService/managedClusters"
VERSIONS = ("1.18.8", "1.25.6", "1.25.11", "1.26.3")
DEFAULT_VERSION = "1.25.6"
# A scenario sets this on a cluster whose minor has left support. Azure then lists no version for it.
RETIRED = "labRetired"


@service.on_write(CLUSTER)
def write_cluster(body, previous, store):
    properties = body["properties"]
    before = previous["properties"] if previous else {}
    _settle_version(properties, "kubernetesVersion", before.get("kubernetesVersion", DEFAULT_VERSION), before)
    for pool in properties["agentPoolProfiles"]:
        running = previous and _inline_pool(previous, pool["name"])
        _settle_version(pool, "orchestratorVersion", properties["kubernetesVersion"], running)
    # An add-on or an autoscaler that a PUT leaves out stays as it was.
    kept = ("addonProfiles", "workloadAutoScalerProfile", RETIRED)
    fill(properties, {name: before[name] for name in kept if name in before})
    fill(properties, {"nodeResourceGroup": "nodes", "servicePrincipalProfile": {"clientId": "msi"}})
    fill(properties, {"supportPlan": "KubernetesOfficial", "oidcIssuerProfile": {"enabled": False}})


@service.on_write(f"{CLUSTER}/agentPools")
def write_pool(body, previous, store):
    cluster = store.get(parent_of(body["id"]))
    running = previous["properties"] if previous else _inline_pool(cluster, body["name"])
    _settle_version(
        body["properties"], "orchestratorVersion", cluster["properties"]["kubernetesVersion"], running
    )
    if body["properties"].get("scaleSetPriority") == "Spot":
        _mark_as_spot(body["properties"])
    if (inline := _inline_pool(cluster, body["name"])) is not None:
        inline.update(body["properties"])
        store.delete(body["id"])


@service.route("GET", "(.*/managedClusters/[^/]+)/agentPools/([^/]+)")
def read_first_pool(request, cluster_id, name):
    cluster = request.store.get(cluster_id)
    if cluster is None:
        return NOT_FOUND
    inline = _inline_pool(cluster, name)
    return inline and {"id": request.path, "name": name, "properties": inline}


@service.route("GET", "(.*/managedClusters/[^/]+)/availableAgentPoolVersions")
def available_versions(request, cluster_id):
    listed = () if request.store.get(cluster_id)["properties"].get(RETIRED) else VERSIONS
    return {"properties": {"agentPoolVersions": [{"kubernetesVersion": version} for version in listed]}}


@service.route("POST", "/listCluster(?:User|Admin)Credential")
def credentials(request):
    return {"kubeconfigs": []}


@service.route("POST", "/accessProfiles/[^/]+/listCredential")
def access_profile(request):
    return {"properties": {}}


@service.route("DELETE", "/managedClusters/[^/]+(?:/agentPools/[^/]+)?")
def delete(request):
    request.store.delete(request.path)
    return Reply(202)


def _mark_as_spot(pool):
    label = "kubernetes.azure.com/scalesetpriority"
    pool["scaleSetEvictionPolicy"] = pool.get("scaleSetEvictionPolicy") or "Delete"
    pool["nodeTaints"] = list(dict.fromkeys([*pool.get("nodeTaints", []), f"{label}=spot:NoSchedule"]))
    fill(pool, {"nodeLabels": {label: "spot"}})


def _inline_pool(cluster, name):
    return next((pool for pool in cluster["properties"]["agentPoolProfiles"] if pool["name"] == name), None)


def _settle_version(properties, name, default, before):
    """The field echoes what was asked for, and its `current` twin holds the full version.

    An alias gets the newest patch, unless that minor is running already: 1.14.x -> 1.14 starts no upgrade.
    """
    asked = properties[name] = properties.get(name) or default
    current = f"current{name[0].upper()}{name[1:]}"
    candidates = (*VERSIONS, (before or {}).get(current, ""))
    matching = [version for version in candidates if version.startswith(f"{asked}.")]
    properties[current] = matching[-1] if matching else asked
