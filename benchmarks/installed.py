"""The row that shows that many roots which install the same module parse it once."""

import json
from collections.abc import Iterator

from benchmarks import blocks
from benchmarks.bench import Bench, Row, require_findings, tfmend
from benchmarks.processes import race

_ROOTS = 200
_VARIABLES = 500
_SOURCE = "git::https://git.example.invalid/cluster.git?ref=v1.0.0"
_INPUT = """
variable "input_{}" {{
  type    = map(object({{ name = string, size = optional(number, 1), tags = optional(map(string)) }}))
  default = {{}}
}}
"""


def estate(roots: int, *, alike: bool) -> dict[str, str]:
    """Unless they are alike, a comment makes each copy a module of its own."""
    module = blocks.variable("release") + blocks.cluster("main", "var.release")
    module += "".join(map(_INPUT.format, range(_VARIABLES)))
    manifest = {"Modules": [{"Key": "aks", "Source": _SOURCE, "Dir": ".terraform/modules/aks"}]}
    files = {}
    for number in range(roots):
        call = f'module "aks" {{\n  source  = "{_SOURCE}"\n  release = {blocks.PATCH_VERSION}\n}}\n'
        files[f"{number}/main.tf"] = call
        files[f"{number}/.terraform/modules/modules.json"] = json.dumps(manifest)
        files[f"{number}/.terraform/modules/aks/main.tf"] = f"# {0 if alike else number}\n{module}"
    return files


def parsed_once(bench: Bench) -> Iterator[Row]:
    roots = max(round(_ROOTS * bench.scale), 2)
    folders = (bench.folder_with(estate(roots, alike=alike)) for alike in (True, False))
    shared, apart = race([tfmend(folder, "check", "--jobs", "1") for folder in folders], bench.repeats)
    require_findings(shared)
    work = f"{roots:,} roots that install one module, against a different module each"
    measured = (
        f"{shared.cpu:.2f} and {apart.cpu:.2f} s CPU, {shared.megabytes:.0f} and {apart.megabytes:.0f} MB"
    )
    yield Row.at_most(work, 0.6, shared.cpu / apart.cpu, measured)
