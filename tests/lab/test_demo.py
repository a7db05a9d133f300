"""The plan that `make demo` reads is the real provider's, and a fix or a pull request empties it."""

import json
import shutil
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from codemod.testing.golden import compare_with_file
from tests.bot.forges.gitea import running_gitea
from tests.lab.azure.identity import SUBSCRIPTION
from tests.lab.azure.services import kubernetes
from tests.lab.harness.batch import Job, run_jobs
from tests.lab.harness.modules import read_files
from tests.lab.harness.plans import summarize
from tests.lab.harness.scenario import V4, change
from tests.lab.scenarios.os_disk import DISK
from tests.lab.scenarios.subnet_endpoints import driver_adds_endpoint
from tests.support.demo import DEMO
from tests.support.programs import require

pytestmark = pytest.mark.xdist_group(V4)

EXAMPLE = Path(__file__).parents[2] / "examples" / "platform"
PLAN = EXAMPLE / "prod.plan.json"
PROD = "environments/prod.tfvars"
GROUPS = f"/subscriptions/{SUBSCRIPTION}/resourceGroups"
IMAGE = f"{GROUPS}/images/providers/Microsoft.Compute/galleries/images/images/build-agent"
AZURE = [
    change("managedClusters/platform", {"properties.kubernetesVersion": "1.31.9"}),
    change("managedClusters/platform", {"properties.currentKubernetesVersion": "1.31.9"}),
    driver_adds_endpoint("aks", beside=["Microsoft.KeyVault"]),
    change("virtualMachineScaleSets/agents", {f"{DISK}.managedDisk.storageAccountType": "Premium_LRS"}),
]


def run(lab, command, files, state=()):
    versions = files["versions.tf"].partition(b'provider "azurerm"')[0] + lab.provider_block.encode()
    files = files | {"versions.tf": versions, "terraform.tfvars": files[PROD]}
    [result] = run_jobs(lab, [Job(command, files, list(state), alone=True)])
    assert not result.error
    return result


def as_stored(plan):
    """Without the time, the program's release and the sections that tfmend does not read."""
    kept = ("format_version", "variables", "resource_drift", "resource_changes", "errored")
    return (json.dumps({key: plan[key] for key in kept}, indent=1) + "\n").encode()


@pytest.fixture(scope="module")
def drifted(lab_for):
    """The lab, and the state and the plan of the example once Azure has changed it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kubernetes, "VERSIONS", (*kubernetes.VERSIONS, "1.31.7", "1.31.9"))
        lab, files = lab_for(V4), read_files(EXAMPLE)
        lab.azure.store.put(IMAGE, {"location": "westeurope", "properties": {"osType": "Linux"}})
        state = run(lab, "apply", files).state
        for edit in AZURE:
            edit(lab.azure.store, f"{GROUPS}/platform-prod")
        yield lab, state, run(lab, "plan", files, state).plan


def test_the_demo_s_plan_is_real_and_its_patch_ends_the_drift(drifted, tmp_path, update_golden):
    lab, state, plan = drifted
    compare_with_file(as_stored(plan), PLAN, update=update_golden)

    copy = shutil.copytree(EXAMPLE, tmp_path / "examples" / "platform")
    (tmp_path / ".git").mkdir()
    assert run_tfmend(tmp_path, "fix", *DEMO).exit_code == 0
    assert summarize(run(lab, "plan", read_files(copy), state).plan) == []


def test_merging_the_bot_s_request_on_gitea_ends_the_drift(drifted, tmp_path, monkeypatch):
    lab, state, plan = drifted
    assert summarize(plan)
    (tmp_path / "plan.json").write_text(json.dumps(plan), "utf-8")
    files = read_files(EXAMPLE)

    with running_gitea(require("gitea")) as forge:
        repository = forge.create("platform", files)
        monkeypatch.setenv("TFMEND_TOKEN", forge.token)
        where = [repository.url, "--forge=gitea", f"--api-url={forge.api_url}"]
        options = ["--plan=plan.json", f"--var-file={PROD}", "--applied=HEAD", "--group-by=repo", "--jobs=1"]
        assert run_tfmend(tmp_path, "pr", *where, *options).exit_code == 0
        (pull,) = repository.pulls()
        assert "The next plan should be empty." in pull.body
        repository.merge(pull.number)
        repository.switch("main")
        merged = {name: (repository.work / name).read_bytes() for name in files}

    assert summarize(run(lab, "plan", merged, state).plan) == []
