"""Generates repositories of the three shapes that are common: samples, platforms and module libraries."""

import math
import random
from collections.abc import Mapping
from pathlib import Path

from benchmarks import blocks
from benchmarks.bench import write_tree
from benchmarks.blocks import PATCH_VERSION, PROVIDER

_RESOURCES = {blocks.storage: 8, blocks.security_rules: 8, blocks.policy: 4, blocks.database: 1}
_NETWORKS = "map(object({ range = string, trusted = optional(bool, false) }))"
_INPUTS = (
    blocks.variable("prefix", default='"demo"')
    + blocks.variable("location", default='"westeurope"')
    + blocks.variable("resource_group", default='"platform"')
    + blocks.variable("release", default=PATCH_VERSION)
    + blocks.variable("networks", _NETWORKS, "{}")
)
_LOCALS = 'locals {\n  tags = {\n    environment = var.prefix\n    managed_by  = "terraform"\n  }\n}\n'
_REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n", ".gitignore": ".terraform/\n*.tfstate\n*.tfstate.*\n"}
_CLUSTER = blocks.subnet('["Microsoft.KeyVault"]') + blocks.cluster_with_storage("var.release")

SMALL_MODULE = {**_REPOSITORY, "main.tf": PROVIDER + _CLUSTER, "variables.tf": _INPUTS}


def write_corpus(folder: Path, scale: float) -> Path:
    """At scale 1, it has about as many files and bytes as 26 public repositories for Azure."""
    chance = random.Random(0)
    write_tree(folder / "samples", _samples(chance, math.ceil(200 * scale)))
    write_tree(folder / "library", _platform(chance, math.ceil(300 * scale), math.ceil(100 * scale)))
    for number in range(math.ceil(24 * scale)):
        write_tree(folder / f"platform-{number}", _platform(chance, chance.randint(5, 50), 3))
    return folder


def _samples(chance: random.Random, count: int) -> dict[str, str]:
    """Roots that have nothing to do with one another."""
    files = dict(_REPOSITORY)
    for number in range(count):
        files |= _under(f"sample-{number}", {"providers.tf": PROVIDER, **_module(chance, number)})
    return files


def _platform(chance: random.Random, modules: int, environments: int) -> dict[str, str]:
    """One root that calls every module, and is run with a var-file for each environment."""
    files = {**_REPOSITORY, "providers.tf": PROVIDER, "variables.tf": _INPUTS}
    files["variables.tf"] += blocks.variable("parts", "set(string)", "[]")
    for number in range(modules):
        files |= _under(f"modules/part-{number}", _module(chance, number))
        files[f"part-{number}.tf"] = _call(number)
    for number in range(environments):
        parts = ", ".join(f'"{part}"' for part in [0, *chance.sample(range(modules), min(modules, 5))])
        files[f"environments/env{number}.tfvars"] = _values(f"env{number}", parts, chance.randint(2, 20))
    return files


def _module(chance: random.Random, number: int) -> dict[str, str]:
    makers = chance.choices(list(_RESOURCES), list(_RESOURCES.values()), k=chance.randint(3, 18))
    resources = [make(f"item{index}") for index, make in enumerate(makers)]
    options = (blocks.variable(f"option_{index}", "bool", "false") for index in range(chance.randint(2, 20)))
    return {
        "main.tf": _LOCALS + "".join(resources[::2]) + (_CLUSTER if _has_cluster(number) else ""),
        "extras.tf": "".join(resources[1::2]),
        "variables.tf": _INPUTS + "".join(options),
        "outputs.tf": 'output "tags" {\n  value = local.tags\n}\n',
    }


def _has_cluster(number: int) -> bool:
    return number % 12 == 0


def _call(number: int) -> str:
    release = "  release  = var.release\n" if _has_cluster(number) else ""
    return f"""\
module "part_{number}" {{
  source = "./modules/part-{number}"
  count  = contains(var.parts, "{number}") ? 1 : 0

  prefix   = var.prefix
  location = var.location
  networks = var.networks
{release}}}
"""


def _values(name: str, parts: str, networks: int) -> str:
    entry = '  net{0} = {{\n    range   = "10.{0}.0.0/16"\n    trusted = true\n  }}\n'
    entries = "".join(map(entry.format, range(networks)))
    return (
        f'prefix  = "{name}"\nrelease = {PATCH_VERSION}\nparts   = [{parts}]\n\nnetworks = {{\n{entries}}}\n'
    )


def _under(folder: str, files: Mapping[str, str]) -> dict[str, str]:
    return {f"{folder}/{name}": text for name, text in files.items()}
