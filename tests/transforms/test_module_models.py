import re
import subprocess
from pathlib import Path

import pytest

import transforms
from codemod.discovery import discover
from codemod.syntax import parse_path
from codemod.terraform import (
    Knowledge,
    Model,
    Versions,
    Workspace,
    consumers_of_result,
    is_foreign,
    reads_within,
)
from tests.support.programs import require

FILES = sorted((Path(transforms.__file__).parent / "azure" / "modules").glob("*.hcl"))
KNOWLEDGE = Knowledge(models=tuple(map(Model, FILES)))

AKS = "Azure/aks/azurerm"
NETWORK = "Azure/network/azurerm"
VNET = "Azure/vnet/azurerm"
SUBNETS = "Azure/subnets/azurerm"
AVM_NETWORK = "Azure/avm-res-network-virtualnetwork/azurerm"
AVM_SUBNET = f"{AVM_NETWORK}//modules/subnet"
AVM_CLUSTER = "Azure/avm-res-containerservice-managedcluster/azurerm"
AKS_LIGHT = "claranet/aks-light/azurerm"
AKS_BY_SHA = "github.com/Azure/terraform-azurerm-aks.git?ref=2fdde3c4d1079ce7f8119f3caccc59d9d7d117a1"

CLUSTER = "azurerm_kubernetes_cluster"
POOL = "azurerm_kubernetes_cluster_node_pool"
GROUP = 'resource_group_name = "rg"'
NAMES = 'subnet_names = ["system", "user", "appgw"]'
SUBNET_ID = "azurerm_subnet.own.id"


class Call:
    """A root that calls one registry module, beside a subnet of its own."""

    def __init__(self, folder, source, version, inputs):
        lines = [f'source = "{source}"', *([f'version = "{version}"'] if version else []), *inputs]
        text = 'resource "azurerm_subnet" "own" {}\nmodule "it" {\n' + "\n".join(lines) + "\n}\n"
        (folder / "main.tf").write_text(text, encoding="utf-8")
        [project] = discover([folder]).projects
        self.workspace = Workspace(project, KNOWLEDGE)
        [self.root] = self.workspace.scopes
        self.scope = self.root.find_scope([("it", None)])

    def all(self, type_):
        found = self.workspace.resources(type_)
        return [instance for resource in found for instance in resource.instances if instance.partial]

    def one(self, type_):
        [instance] = self.all(type_)
        return instance

    def output(self, name):
        return self.scope.outputs.data.entries[name]

    def fed_by_data(self):
        """The arguments of resources that turn unknown when the module's data sources are deferred."""
        consumers = [found for data in reads_within(self.scope.call) for found in consumers_of_result(data)]
        return {(found.instance.declaration.address, found.path[-1]) for found in consumers if found.path}


@pytest.fixture
def call(tmp_path):
    return lambda source, version, *inputs: Call(tmp_path, source, version, inputs)


def at(instance, path):
    return instance.at(parse_path(path))


def written(value):
    """The caller's text that an edit of this value would change."""
    assert not is_foreign(value.origin)
    return value.origin.text


def boundaries(path):
    return sorted(set(re.findall(r'(?<=[<=] )\d+\.\d+\.\d+(?=[",])', path.read_text(encoding="utf-8"))))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_release_declares_each_name_once(path):
    model = Model(path)
    for release in ["0.0.1", *boundaries(path)]:
        module = model.module(Versions.parse(release))
        names = [(found.kind, found.labels) for found in module.declarations() if found.labels]
        for block in module.declarations("locals"):
            names += [name for name in block.attribute_names() if name != "versions"]
        assert {name for name in names if names.count(name) > 1} == set(), release
        assert sum(found.kind == "terraform" for found in module.declarations()) <= 1, release


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_is_formatted(path):
    text = path.read_bytes().replace(b"\r\n", b"\n")
    assert subprocess.run([require("tofu"), "fmt", "-"], input=text, capture_output=True).stdout == text


@pytest.mark.parametrize(
    ("source", "version", "inputs", "release"),
    [
        (AKS, "7.5.0", [], "7.5.0"),
        (f"registry.terraform.io/{AKS}", "7.5.0", [], "7.5.0"),
        (f"{AKS}//v4", "9.4.1", [], "9.4.1"),
        ("git::https://github.com/Azure/terraform-azurerm-aks.git?ref=6.8.0", None, [], "6.8.0"),
        ("git@github.com:Azure/terraform-azurerm-aks.git//v4?ref=10.2.0", None, [], "10.2.0"),
        (AKS, None, ['location = "x"'], "11.5.0"),
        (AKS, None, [], "9.99.0"),
        (AKS_BY_SHA, None, ['location = "x"', 'vnet_subnet_id = "x"'], "9.99.0"),
        (AKS_BY_SHA, None, ['location = "x"', "enable_auto_scaling = true"], "10.99.0"),
        (AKS_BY_SHA, None, ["http_application_routing_enabled = true"], "7.99.0"),
        (AKS_BY_SHA, None, ["enable_role_based_access_control = true"], "4.99.0"),
        (NETWORK, None, ["use_for_each = true"], "5.3.0"),
        (NETWORK, None, [], "4.99.0"),
        (VNET, None, ['vnet_location = "x"'], "5.0.1"),
        (AVM_NETWORK, "~> 0.9", [], "0.10.99"),
        ("github.com/Azure/terraform-azurerm-avm-res-network-virtualnetwork?ref=v0.8.1", None, [], "0.8.1"),
    ],
)
def test_a_call_is_dated_by_its_pin_or_its_inputs(call, source, version, inputs, release):
    releases = call(source, version, GROUP, *inputs).scope.release
    wanted = Versions.parse(release).newest
    open_ended = wanted.index(99) if 99 in wanted else 3
    assert releases.newest[:open_ended] == wanted[:open_ended]
    assert releases.newest >= wanted


@pytest.mark.parametrize("source", [f"{AVM_NETWORK}//modules/peering", "someone/aks/azurerm"])
def test_other_modules_are_not_modelled(call, source):
    assert call(source, None).scope is None


@pytest.mark.parametrize(
    ("source", "version", "oldest_major", "newest_major"),
    [(AKS, "4.13.0", 2, 2), (AKS, "9.2.0", 3, 3), (f"{AKS}//v4", "9.4.1", 3, 4), (VNET, "5.0.0", 4, 4)],
)
def test_a_release_bounds_the_provider(call, source, version, oldest_major, newest_major):
    provider = call(source, version, GROUP).root.provider_versions("azurerm")
    assert (provider.oldest[0], provider.newest[0]) == (oldest_major, newest_major)


@pytest.mark.parametrize("kind", ["vnet", "pod"])
@pytest.mark.parametrize(
    ("version", "form", "address"),
    [
        ("6.8.0", "_id = %s", "node_pool"),
        ("8.0.0", "_id = %s", "node_pool_create_before_destroy"),
        ("9.4.1", "_id = %s", "node_pool_create_before_destroy"),
        ("10.0.0", " = { id = %s }", "node_pool_create_before_destroy"),
        ("11.0.0", " = { id = %s }", "node_pool_create_before_destroy"),
        ("11.5.0", " = { id = %s }", "node_pool_create_before_destroy"),
    ],
)
def test_aks_pools_lead_to_their_subnets(call, kind, version, form, address):
    subnet = f"{kind}_subnet{form % SUBNET_ID}"
    module = call(AKS, version, subnet, f'node_pools = {{ work = {{ name = "w", {subnet} }} }}')
    assert module.one(POOL).address == f'module.it.{POOL}.{address}["work"]'
    for pool in (module.one(CLUSTER).first("default_node_pool"), module.one(POOL)):
        assert pool[f"{kind}_subnet_id"].target().address == "azurerm_subnet.own"
        assert pool["pod_subnet_id" if kind == "vnet" else "vnet_subnet_id"].is_null


@pytest.mark.parametrize(
    ("version", "gate", "on"), [("6.3.0", "true", False), ("6.4.0", "true", True), ("11.5.0", "false", False)]
)
def test_aks_blob_driver_needs_both_switches(call, version, gate, on):
    switches = f"storage_profile_enabled = {gate}", "storage_profile_blob_driver_enabled = true"
    assert (
        at(call(AKS, version, *switches).one(CLUSTER), "storage_profile[0].blob_driver_enabled").truth is on
    )


@pytest.mark.parametrize(
    ("version", "channel", "ignores_cluster", "ignores_pools"),
    [
        ("6.8.0", "automatic_channel_upgrade", False, False),
        ("7.0.0", "automatic_channel_upgrade", True, False),
        ("10.2.0", "automatic_channel_upgrade", True, False),
        ("11.4.0", "automatic_upgrade_channel", True, False),
        ("11.5.0", "automatic_upgrade_channel", True, True),
    ],
)
def test_aks_versions_and_channel(call, version, channel, ignores_cluster, ignores_pools):
    pools = (
        'node_pools = { a = { name = "a", orchestrator_version = "1.29", create_before_destroy = false } }'
    )
    module = call(AKS, version, 'automatic_channel_upgrade = "patch"', 'kubernetes_version = "1.30"', pools)
    cluster, pool = module.one(CLUSTER), module.one(POOL)
    assert cluster[channel].string == "patch"
    assert written(cluster["kubernetes_version"]) == '"1.30"'
    assert written(pool["orchestrator_version"]) == '"1.29"'
    assert cluster.ignores(("kubernetes_version",)) is ignores_cluster
    assert cluster.ignores(("default_node_pool", 0, "orchestrator_version")) is ignores_pools
    assert pool.ignores(("orchestrator_version",)) is ignores_pools


@pytest.mark.parametrize(
    ("version", "inputs", "path", "value"),
    [
        ("4.8.0", ["enable_auto_scaling = true"], "default_node_pool[0].node_count", 2),
        ("4.9.0", ["enable_auto_scaling = true"], "default_node_pool[0].node_count", None),
        ("11.0.0", ["auto_scaling_enabled = true"], "default_node_pool[0].node_count", None),
        ("8.0.0", [], "default_node_pool[0].upgrade_settings[0].max_surge", None),
        ("9.0.0", [], "default_node_pool[0].upgrade_settings[0].max_surge", "10%"),
        ("4.7.0", [], "addon_profile[0].kube_dashboard[0].enabled", None),
        ("4.8.0", [], "addon_profile[0].kube_dashboard[0].enabled", False),
        ("8.0.0", [], "workload_autoscaler_profile[0].keda_enabled", None),
        ("8.0.0", ["workload_autoscaler_profile = {}"], "workload_autoscaler_profile[0].keda_enabled", False),
    ],
)
def test_aks_defaults_change_with_the_release(call, version, inputs, path, value):
    assert at(call(AKS, version, *inputs).one(CLUSTER), path).data == value


LOCATED = 'location = "westeurope"'
OWN_IDENTITY = 'identity_type = "UserAssigned"', 'network_contributor_role_assigned_subnet_ids = { a = "x" }'
SOLUTION = ("azurerm_log_analytics_solution.main", "location")
BY_GROUP = {(f"{CLUSTER}.main", "location"), ("azurerm_log_analytics_workspace.main", "location"), SOLUTION}
READER = ("azurerm_role_assignment.application_gateway_resource_group_reader", "scope")


@pytest.mark.parametrize(
    ("source", "version", "inputs", "fed"),
    [
        (AKS, "4.16.0", [], BY_GROUP),
        (AKS, "5.0.0", [], BY_GROUP),
        (AKS, "9.4.1", [], BY_GROUP),
        (AKS, "7.0.0", [LOCATED], set()),
        (AKS, "7.1.0", [LOCATED], {SOLUTION}),
        (AKS, "7.3.0", [LOCATED], set()),
        (AKS, "11.5.0", [LOCATED], set()),
        (AKS, "9.4.1", [LOCATED, 'log_analytics_workspace = { id = "x", name = "x" }'], {SOLUTION}),
        (AKS, "9.4.1", [LOCATED, 'log_analytics_workspace = { name = "x", location = "x" }'], set()),
        (
            AKS,
            "7.3.0",
            [LOCATED, *OWN_IDENTITY],
            {("azurerm_role_assignment.network_contributor_on_subnet", "principal_id")},
        ),
        (AKS, "8.0.0", [LOCATED, 'green_field_application_gateway_for_ingress = { name = "x" }'], {READER}),
        (NETWORK, "3.5.0", [], {("azurerm_virtual_network.vnet", "location")}),
        (NETWORK, "4.1.0", [], {("azurerm_virtual_network.vnet", "location")}),
        (NETWORK, "4.1.0", ['resource_group_location = "x"'], set()),
        (VNET, "2.7.0", [], {("azurerm_virtual_network.vnet", "location")}),
        (VNET, "3.0.0", ['vnet_location = "x"'], set()),
        (AVM_NETWORK, "0.8.1", [], {("azapi_resource.vnet", "parent_id")}),
        (AVM_NETWORK, "0.8.1", ['subscription_id = "x"'], set()),
    ],
)
def test_what_deferred_data_sources_would_make_unknown(call, source, version, inputs, fed):
    assert call(source, version, GROUP, *inputs).fed_by_data() == fed


@pytest.mark.parametrize(
    ("source", "version", "inputs", "first"),
    [
        (NETWORK, "3.5.0", [], "subnet[0]"),
        (NETWORK, "4.2.0", [], "subnet_count[0]"),
        (NETWORK, "5.3.0", ["use_for_each = true"], 'subnet_for_each["appgw"]'),
        (VNET, "3.1.0", [], "subnet[0]"),
        (VNET, "3.2.0", [], "subnet_count[0]"),
        (VNET, "5.0.0", [], 'subnet_for_each["appgw"]'),
    ],
)
def test_subnet_ids_are_in_the_order_of_the_release(call, source, version, inputs, first):
    module = call(source, version, NAMES, 'subnet_service_endpoints = { user = ["Microsoft.Sql"] }', *inputs)
    subnets = [value.target() for value in module.output("vnet_subnets").elements()]
    assert subnets[0].local_address == f"azurerm_subnet.{first}"
    endpoints = {subnet["name"].string: subnet["service_endpoints"] for subnet in subnets}
    assert written(endpoints["user"]) == '["Microsoft.Sql"]'
    assert endpoints["system"].is_empty
    assert endpoints["system"].missing_key.key == "system"


def test_a_release_without_the_endpoints_input_offers_no_place_for_it(call):
    endpoints = call(NETWORK, "3.4.0").one("azurerm_subnet")["service_endpoints"]
    assert (endpoints.is_null, endpoints.missing_key) == (True, None)


@pytest.mark.parametrize(
    ("source", "version", "inputs", "output"),
    [
        (VNET, "3.0.0", NAMES, "vnet_subnets_name_id"),
        (VNET, "5.0.1", NAMES, "vnet_subnets_name_id"),
        (SUBNETS, "1.0.0", "subnets = { user = {} }", "vnet_subnets_name_id"),
        (AVM_NETWORK, "0.1.2", NAMES, "subnet_ids"),
    ],
)
def test_subnet_ids_by_name(call, source, version, inputs, output):
    assert call(source, version, inputs).output(output).data["user"].target()["name"].string == "user"


PLAIN, WITH_LOCATION = "service_endpoints", "service_endpoints_with_location"


@pytest.mark.parametrize(
    ("version", "forms"),
    [
        ("0.2.1", {PLAIN}),
        ("0.9.3", {PLAIN}),
        ("0.10.0", {PLAIN, WITH_LOCATION}),
        ("0.14.1", {PLAIN, WITH_LOCATION}),
        ("0.15.0", {WITH_LOCATION}),
        ("0.19.0", {WITH_LOCATION}),
        ("0.20.0", {PLAIN}),
    ],
)
def test_avm_subnets_have_the_forms_of_endpoints_that_the_release_takes(call, version, forms):
    network = call(AVM_NETWORK, version, 'subnets = { key = { name = "nodes" } }')
    inside = network.output("subnets").data["key"].data["resource_id"].target()
    alone = call(AVM_SUBNET, version, 'name = "nodes"').output("resource_id").target()
    for subnet in (inside, alone):
        assert subnet["name"].string == "nodes"
        assert {subnet[form].missing_key.key for form in (PLAIN, WITH_LOCATION) if subnet.has(form)} == forms


@pytest.mark.parametrize(
    ("version", "pools", "storage", "channel"),
    [
        ("0.3.3", "node", "blob_driver_enabled = true", 'automatic_upgrade_channel = "patch"'),
        (
            "0.4.0",
            "agent",
            "blob_csi_driver = { enabled = true }",
            'auto_upgrade_profile = { upgrade_channel = "patch" }',
        ),
    ],
)
def test_avm_cluster_reads_alike_on_both_providers(call, version, pools, storage, channel):
    pool = f'{{ name = "a", vm_size = "b", vnet_subnet_id = {SUBNET_ID}, orchestrator_version = "1.30.1" }}'
    inputs = f"default_{pools}_pool = {pool}", f"{pools}_pools = {{ a = {pool} }}"
    module = call(AVM_CLUSTER, version, *inputs, f"storage_profile = {{ {storage} }}", channel)
    cluster = module.one(CLUSTER)
    assert at(cluster, "storage_profile[0].blob_driver_enabled").truth is True
    assert cluster["automatic_upgrade_channel"].string == "patch"
    assert cluster.ignores(("kubernetes_version",))
    for body in (cluster.first("default_node_pool"), module.one(POOL)):
        assert body["vnet_subnet_id"].target().address == "azurerm_subnet.own"
        assert written(body["orchestrator_version"]) == '"1.30.1"'


@pytest.mark.parametrize(("version", "inherited"), [("0.7.1", None), ("0.7.2", "1.30.1")])
def test_avm_pools_come_to_inherit_the_version(call, version, inherited):
    cluster = call(AVM_CLUSTER, version, 'kubernetes_version = "1.30.1"').one(CLUSTER)
    assert at(cluster, "default_node_pool[0].orchestrator_version").data == inherited


@pytest.mark.parametrize(("version", "name", "on"), [("7.13.0", "aks", False), ("8.0.0", "main", True)])
def test_aks_light_turns_the_blob_driver_on_from_version_8(call, version, name, on):
    subnet = 'nodes_subnet = { name = "nodes", virtual_network_name = "net" }'
    module = call(AKS_LIGHT, version, GROUP, subnet, "storage_profile = {}")
    assert at(module.one(CLUSTER), "storage_profile[0].blob_driver_enabled").truth is on
    assert (f"{CLUSTER}.{name}", "vnet_subnet_id") in module.fed_by_data()
