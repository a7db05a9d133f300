"""Drift inside a module that `tofu get` has installed ends with an edit at the call."""

import json
import subprocess

import pytest

from codemod.testing import run_tfmend
from tests.lab.azure.identity import SUBSCRIPTION
from tests.lab.harness.mend import provider_file
from tests.lab.harness.plans import summarize
from tests.lab.harness.scenario import V4, change
from tests.support.module_libraries import call, publish, write

pytestmark = pytest.mark.xdist_group(V4)

GROUP = """\
variable "labels" {
  type    = map(string)
  default = {}
}

resource "azurerm_resource_group" "this" {
  name     = "installed-modules"
  location = "eastus"
  tags     = var.labels
}
"""


def test_drift_inside_an_installed_module_ends_at_the_call(lab_for, tofu, tmp_path):
    lab = lab_for(V4)
    source = publish(tmp_path / "library", {"group/main.tf": GROUP}).format("//group")
    root = lab.scratch("installed")
    write(root, {"main.tf": call(source, "group", labels='{ team = "shop" }')} | provider_file(lab))
    (root / ".git").mkdir()
    subprocess.run([tofu, "get"], cwd=root, check=True, capture_output=True)

    def run(*arguments):
        done = lab.tofu(root, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def plan():
        run("plan", "-out=plan.bin")
        (root / "plan.json").write_text(run("show", "-json", "plan.bin"), "utf-8")
        return summarize(json.loads((root / "plan.json").read_bytes()))

    run("apply", "-auto-approve")
    group = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/installed-modules"
    change("installed-modules", {"tags.team": "sales"})(lab.azure.store, group)
    assert plan() == ["update module.group.azurerm_resource_group.this: tags"]

    assert run_tfmend(root, "adopt", "--write", "--plan", "plan.json").exit_code == 0
    assert 'labels = { team = "sales" }' in (root / "main.tf").read_text("utf-8")
    assert (root / ".terraform/modules/group/group/main.tf").read_text("utf-8") == GROUP
    assert plan() == []
