"""`fix --verify` with the real programs and the real provider."""

import shlex
import shutil
import uuid

import pytest

from codemod.engine import load_settings
from codemod.testing import run_tfmend
from codemod.verify import Mode, VerifyOptions, verify
from tests.lab.harness.mend import provider_file
from tests.lab.harness.modules import install, read_files, write_files
from tests.lab.harness.proof import group_files
from tests.lab.harness.resources import MARKETPLACE_IMAGE, block, scale_set, subnet
from tests.lab.harness.scenario import V3
from tests.lab.scenarios.os_disk import PREMIUM
from tests.lab.scenarios.subnet_endpoints import CLUSTER, driver_adds_endpoint
from tests.support.programs import require, require_azurerm
from tests.verify.trees import SETTINGS

pytestmark = pytest.mark.xdist_group("verify")

# The subnet's change defers the data source, whose location then replaces the network.
DEPENDENT = """
resource "azurerm_resource_group" "main" {
  name     = local.group
  location = "eastus"
}

data "azurerm_resource_group" "main" {
  name       = azurerm_resource_group.main.name
  depends_on = [azurerm_subnet.main]
}

resource "azurerm_virtual_network" "other" {
  name                = "other"
  resource_group_name = local.group
  location            = data.azurerm_resource_group.main.location
  address_space       = ["10.1.0.0/16"]
}
"""


class Root:
    def __init__(self, lab, config):
        self.lab = lab
        self.path = lab.scratch("verify") / "root"
        self.group_id, group = group_files(f"lab-{uuid.uuid4().hex[:8]}")
        write_files(self.path, {"main.tf": config.encode()} | group | provider_file(lab))
        (self.path / ".git").mkdir()
        install(self.path)

    def apply(self, *changes):
        done = self.lab.tofu(self.path, "apply", "-auto-approve")
        assert done.returncode == 0, done.stderr
        for change in changes:
            change(self.lab.azure.store, self.group_id)
        return self

    def wrapper(self, name, *, attached=True):
        """A script that runs the program in the lab, whatever its caller's environment is."""
        environment = dict(self.lab.environment)
        if attached:
            environment |= self.lab.provider.attachment()
        else:
            environment["TF_CLI_ARGS_init"] = shlex.quote(f"-plugin-dir={require_azurerm(self.lab.version)}")
        settings = [f"{key}={value}" for key, value in environment.items()]
        command = shlex.join([shutil.which("env"), "-i", *settings, *self.lab.enter, str(require(name))])
        script = self.path.parent / name
        script.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
        script.chmod(0o755)
        return script

    def fix(self, *options, program="tofu", attached=True):
        return run_tfmend(self.path, "fix", *options, "--terraform", self.wrapper(program, attached=attached))

    @property
    def code(self):
        return (self.path / "main.tf").read_text(encoding="utf-8")


@pytest.fixture
def lab(lab_for):
    return lab_for(V3)


def test_the_first_plan_is_evidence_and_nothing_is_applied_or_left_behind(lab):
    root = Root(lab, subnet() + CLUSTER + scale_set(image=MARKETPLACE_IMAGE))
    root.apply(PREMIUM, driver_adds_endpoint())
    before, requests = read_files(root.path), len(lab.azure.log)

    result = root.fix("--verify=plan")

    assert result.exit_code == 0, result.stderr
    assert ".: 1 to replace, 1 to change -> no changes\n" in result.stderr
    assert read_files(root.path) == before | {"main.tf": root.code.encode()}
    assert not {method for method, _, _ in lab.azure.log[requests:]} & {"PUT", "PATCH", "DELETE"}


def test_a_fix_that_adds_a_replacement_is_rolled_back_alone(lab):
    root = Root(lab, subnet() + CLUSTER + scale_set() + DEPENDENT).apply(PREMIUM)

    result = root.fix(
        "--verify=plan", "--unsafe-fixes", "--select=subnet-service-endpoints,os-disk-storage-type"
    )

    assert result.exit_code == 2
    assert "it makes the plan replace azurerm_virtual_network.other." in result.stderr
    assert ".: 1 to replace -> no changes\n" in result.stderr
    assert "Microsoft.Storage" not in root.code
    assert "os_disk[0].storage_account_type" in root.code


@pytest.mark.parametrize("program", ["tofu", "terraform"])
def test_a_fix_that_the_provider_rejects_is_rolled_back(lab, program):
    root = Root(lab, subnet() + CLUSTER)

    result = root.fix(
        "--verify", "--azurerm-version=5.0.0", "--select=subnet-service-endpoints", program=program
    )

    assert "it adds an error (Unsupported block type, at main.tf:" in result.stderr
    assert root.code == subnet() + CLUSTER


@pytest.mark.parametrize("program", ["tofu", "terraform"])
def test_a_plan_that_prevent_destroy_stops_is_still_used(lab, program):
    root = Root(lab, scale_set(block("lifecycle", "prevent_destroy = true"), image=MARKETPLACE_IMAGE))
    result = root.apply(PREMIUM).fix("--verify=plan", program=program)
    assert "(stopped by prevent_destroy) -> no changes" in result.stderr


@pytest.mark.parametrize("program", ["tofu", "terraform"])
def test_a_held_state_lock(lab, program):
    fcntl = pytest.importorskip("fcntl")
    root = Root(lab, scale_set())

    with (root.path / "terraform.tfstate").open("wb") as state:
        fcntl.lockf(state, fcntl.LOCK_EX)
        result = root.fix("--verify=plan", program=program)

    assert (result.exit_code, root.code) == (2, scale_set())
    assert "The state of the current folder is locked" in result.stderr


@pytest.mark.parametrize("program", ["tofu", "terraform"])
def test_an_uninitialised_root(lab, program):
    root = Root(lab, scale_set())

    result = root.fix("--verify", "--select=os-disk-storage-type", program=program, attached=False)

    assert (result.exit_code, root.code) == (2, scale_set())
    assert f"Run `{program} init -backend=false` in the current folder first" in result.stderr


def test_a_fresh_clone_can_be_initialised(lab):
    root = Root(lab, scale_set())
    write_files(root.path, {"tfmend.toml": SETTINGS.encode()})
    options = VerifyOptions(Mode.PLAN, root.wrapper("terraform", attached=False), initialize=True)

    done = verify([root.path], load_settings([root.path]), options)

    assert [check.summary for check in done.checks] == ["1 to add -> 1 to add"]
    assert len(done.outcome.applied) == 1
