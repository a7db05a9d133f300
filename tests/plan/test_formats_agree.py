"""Real plans give the same model as JSON, as plain text and as coloured text."""

import json
import os
import random
import subprocess

import pytest

from codemod.plan import Action, Approximate, Hidden
from codemod.plan.reading import read_plan
from codemod.syntax import format_path
from tests.plan.plans import CASES, DATA, read
from tests.support.programs import require


def outline(plan):
    return {
        (str(resource.address), resource.action, resource.reason): [
            (format_path(c.path), c.live, c.planned, c.forces_replacement, c.is_noise, c.partial)
            for c in resource.changes
        ]
        for resource in plan.resources
    }


@pytest.mark.parametrize("case", CASES)
def test_saved_plans_agree(case):
    as_json, plain, coloured = (
        read_plan(DATA / case / n) for n in ("show.json", "plan.txt", "plan.color.txt")
    )
    assert outline(as_json) == outline(plain) != {}
    assert plain.resources == coloured.resources
    assert as_json.complete and plain.complete and coloured.complete


@pytest.mark.parametrize("name", ["show.json", "plan.txt"])
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("dashboard-2.20.0", [("addon_profile[0].kube_dashboard[0]", {"enabled": True}, None)]),
        ("subnet-4.74.0", [("service_endpoints", ["Microsoft.Storage"], [])]),
        ("version-alias-4.74.0", [("kubernetes_version", "1.25.11", "1.25")]),
        (
            "vmss-4.74.0",
            [
                ("os_disk[0].disk_size_gb", 30, 100),
                ("os_disk[0].storage_account_type", "Premium_LRS", "Standard_LRS"),
            ],
        ),
    ],
)
def test_real_changes_stand_out_from_noise(case, expected, name):
    (resource,) = read_plan(DATA / case / name).resources
    real = [change for change in resource.changes if not change.is_noise and not change.recomputed]
    assert [(format_path(change.path), change.live, change.planned) for change in real] == expected
    assert all(change.confirmed_drift is (name == "show.json") for change in real)


@pytest.mark.parametrize("name", ["show.json", "plan.txt"])
def test_a_deferred_read_and_the_replacement_it_causes(name):
    group, cluster, subnet = read_plan(DATA / "subnet-cascade-4.74.0" / name).resources
    assert (group.action, group.reason, group.changes) == (Action.READ, "read_because_dependency_pending", ())
    (cause,) = (change for change in cluster.changes if change.forces_replacement)
    assert (cause.path, cause.live, cause.planned) == (("location",), "eastus", Hidden.UNKNOWN)
    assert not cause.recomputed
    assert subnet.address.modules == (("network", None),)
    assert subnet.address.key == subnet.live["name"] == "system"


PIECES = [
    '"',
    "\\",
    "${",
    "%{",
    "$${",
    " -> ",
    "# forces replacement",
    "é",
    "😀",
    "\t",
    "\x01",
    "\u2028",
    " ",
]
PIECES += ["a", "}", "]", ",", "- ", "+ ", "EOT", "null", "(sensitive value)", "# a.b will be created", " = "]


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_awkward_strings_survive_the_real_programs(program, tmp_path):
    def run(*arguments):
        environment = os.environ | {"CHECKPOINT_DISABLE": "1"}
        command = [executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True).stdout

    def words():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 5)))

    def set_inputs():
        inputs = {
            key: {"text": words(), "items": [words()], "by": {key: words()}, "lines": f"a\n{words()}\n\n z"}
            for key in keys
        }
        (tmp_path / "terraform.tfvars.json").write_text(json.dumps({"inputs": inputs}), encoding="utf-8")

    def inputs_of(plan):
        return {
            (resource.address.key, change.path): (change.live, change.planned)
            for resource in plan.resources
            for change in resource.changes
            if change.path[0] == "input"
        }

    executable, chance = require(program), random.Random(4)
    keys = [f"{number}{words()}" for number in range(40)]
    (tmp_path / "main.tf").write_text(
        'variable "inputs" {}\n'
        'resource "terraform_data" "main" {\n  for_each = var.inputs\n  input = each.value\n}\n',
        encoding="utf-8",
    )
    set_inputs()
    run("apply", "-auto-approve")
    set_inputs()
    text, as_json = read(run("plan", "-out=saved")), read(run("show", "-json", "saved"))
    assert text.complete
    assert {resource.address.key for resource in text.resources} == set(keys)
    assert inputs_of(text) == inputs_of(as_json)
    assert isinstance(inputs_of(text)[keys[0], ("input", "lines")][0], Approximate)
    printed = {entry["address"] for entry in json.loads(run("show", "-json", "saved"))["resource_changes"]}
    assert {str(resource.address) for resource in text.resources} == printed
