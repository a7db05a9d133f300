"""Configurations in which one construct is large, and a fix has to touch it."""

import json

from benchmarks import blocks
from benchmarks.blocks import PATCH_VERSION, PROVIDER


def many_resources(size: int) -> dict[str, str]:
    makers = (blocks.resource_group if number % 10 else blocks.cluster for number in range(size))
    return {"main.tf": PROVIDER + "".join(make(f"r{number}") for number, make in enumerate(makers))}


def large_plan(size: int) -> dict[str, str]:
    code = '\nresource "azurerm_public_ip" "r{0}" {{\n  name = "r{0}"\n  resource_group_name = "net"\n}}\n'
    return {
        "main.tf": PROVIDER + "".join(map(code.format, range(size))),
        "plan.json": _drifting_plan("azurerm_public_ip.r{}", size),
    }


def large_plan_of_one_block(size: int) -> dict[str, str]:
    arguments = "  for_each = var.ips\n  name = each.key\n  resource_group_name = each.value.group\n"
    block = f'resource "azurerm_public_ip" "all" {{\n{arguments}}}\n'
    entries = "".join(f'  r{number} = {{ group = "net" }}\n' for number in range(size))
    return {
        "main.tf": f'{PROVIDER}\nvariable "ips" {{}}\n\n{block}',
        "terraform.tfvars": f"ips = {{\n{entries}}}\n",
        "plan.json": _drifting_plan('azurerm_public_ip.all["r{}"]', size),
    }


def _drifting_plan(address: str, size: int) -> str:
    """Of five changes, one has a safe cure. The others are of other kinds."""
    drifts: list[dict[str, object]] = [
        {"resource_group_name": "NET"},
        {"idle_timeout_in_minutes": 9},
        {"idle_timeout_in_minutes": 12},
        {"domain_name_label": "shop"},
        {"zones": ["1"]},
    ]

    def entry(number: int, *, is_refresh: bool) -> object:
        applied = {"name": f"r{number}", "resource_group_name": "net", "idle_timeout_in_minutes": 4}
        live = applied | drifts[number % 5]
        before, after = (applied, live) if is_refresh else (live, applied)
        change = {"actions": ["update"], "before": before, "after": after}
        return {"address": address.format(number), "change": change}

    refreshed = [entry(number, is_refresh=True) for number in range(size) if number % 5 < 3]
    planned = [entry(number, is_refresh=False) for number in range(size)]
    return json.dumps({"format_version": "1.2", "resource_drift": refreshed, "resource_changes": planned})


def keys_to_adopt(size: int) -> dict[str, str]:
    arguments = "  for_each = var.ips\n  domain_name_label = lookup(var.labels, each.key, null)\n"
    ips = "".join(f"  r{number} = {{}}\n" for number in range(size))
    labels = "".join(f'  old{number:06} = "old"\n' for number in range(size))
    change = {
        "actions": ["update"],
        "before": {"domain_name_label": "shop"},
        "after": {"domain_name_label": None},
    }
    changes = [{"address": f'azurerm_public_ip.all["r{number}"]', "change": change} for number in range(size)]
    return {
        "main.tf": f'{PROVIDER}\nvariable "ips" {{}}\nvariable "labels" {{}}\n\n'
        f'resource "azurerm_public_ip" "all" {{\n{arguments}}}\n',
        "terraform.tfvars": f"ips = {{\n{ips}}}\n\nlabels = {{\n{labels}}}\n",
        "plan.json": json.dumps({"format_version": "1.2", "resource_changes": changes}),
    }


def many_accounts(size: int) -> dict[str, str]:
    return {"main.tf": PROVIDER + "".join(blocks.old_account(f"r{number}") for number in range(size))}


def many_roots(size: int) -> dict[str, str]:
    start = PROVIDER + '\nmodule "shared" {\n  source = "../shared"\n}\n'
    return {
        **{f"r{number}/main.tf": start + blocks.old_account("main") for number in range(size)},
        "retired/main.tf": start + '\nresource "azurerm_mysql_server" "main" {}\n',
        "shared/main.tf": blocks.resource_group("main"),
    }


def long_list(size: int) -> dict[str, str]:
    items = "".join(f'    "Microsoft.Service{number}",\n' for number in range(size))
    return {"main.tf": PROVIDER + blocks.subnet(f"[\n{items}  ]") + blocks.cluster_with_storage("null")}


def long_heredoc(size: int) -> dict[str, str]:
    lines = "".join(f"      line {number} of the notes on ${{path.module}}\n" for number in range(size))
    tags = f"\n  tags = {{\n    notes = <<-NOTES\n{lines}    NOTES\n  }}\n"
    return {"main.tf": PROVIDER + blocks.cluster("main", last=tags)}


def many_calls(size: int) -> dict[str, str]:
    call = '\nmodule "m{}" {{\n  source  = "./cluster"\n  release = {}\n}}\n'
    return {
        "main.tf": PROVIDER + "".join(call.format(number, PATCH_VERSION) for number in range(size)),
        "cluster/main.tf": blocks.variable("release") + blocks.cluster("main", "var.release"),
    }


def large_map(size: int) -> dict[str, str]:
    entries = "".join(f"  c{number} = {{\n    release = {PATCH_VERSION}\n  }}\n" for number in range(size))
    return {"main.tf": _CLUSTERS, "terraform.tfvars": f"clusters = {{\n{entries}}}\n"}


def large_json_map(size: int) -> dict[str, str]:
    clusters = {f"c{number}": {"release": json.loads(PATCH_VERSION)} for number in range(size)}
    return {"main.tf": _CLUSTERS, "terraform.tfvars.json": json.dumps({"clusters": clusters}, indent=2)}


def new_keys(size: int) -> dict[str, str]:
    entry = '  s{0} = {{\n    prefix = "10.{1}.{2}.0/24"\n  }}\n'
    entries = "".join(entry.format(number, *divmod(number, 256)) for number in range(size))
    return {"main.tf": _SUBNETS, "terraform.tfvars": f"subnets = {{\n{entries}}}\n"}


def many_delegations(size: int) -> dict[str, str]:
    entries = "".join(f'  s{number} = {{\n    actions = ["none"]\n  }}\n' for number in range(size))
    return {"main.tf": _DELEGATIONS, "terraform.tfvars": f"subnets = {{\n{entries}}}\n"}


def many_environments(size: int) -> dict[str, str]:
    call = '\nmodule "m{0}" {{\n  source  = "./modules/m{0}"\n  stage   = var.stage\n  release = {1}\n}}\n'
    calls = "".join(call.format(number, PATCH_VERSION) for number in range(3 * size))
    cluster = blocks.cluster("main", "var.release", last="\n  tags = { stage = var.stage }\n")
    module = blocks.variable("stage") + blocks.variable("release") + cluster
    return {
        "main.tf": PROVIDER + blocks.variable("stage") + calls,
        **{f"modules/m{number}/main.tf": module for number in range(3 * size)},
        **{f"environments/env{number}.tfvars": f'stage = "env{number}"\n' for number in range(size)},
    }


_DELEGATIONS = (
    PROVIDER
    + blocks.variable("subnets", "map(any)")
    + """
resource "azurerm_subnet" "apps" {
  for_each = var.subnets

  name                 = each.key
  resource_group_name  = "platform"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.0.0/22"]

  delegation {
    name = "apps"

    service_delegation {
      name    = "Microsoft.Web/serverFarms"
      actions = each.value.actions
    }
  }
}

output "ids" {
  value = { for key, subnet in azurerm_subnet.apps : key => subnet.id }
}
"""
)
_SUBNETS = (
    PROVIDER
    + blocks.variable("subnets", "map(object({ prefix = string, endpoints = optional(list(string)) }))")
    + blocks.subnet("each.value.endpoints", first="\n  for_each = var.subnets\n")
    + blocks.cluster_with_storage("null", first="\n  for_each = var.subnets\n", key="[each.key]")
)
_CLUSTERS = (
    PROVIDER
    + blocks.variable("clusters", "map(object({ release = string }))")
    + blocks.cluster("main", "each.value.release", first="\n  for_each = var.clusters\n")
)
