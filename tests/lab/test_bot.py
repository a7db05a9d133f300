"""The whole way with real parts: drift in the lab, a pull request on Gitea, its merge, and an empty plan."""

import json

import pytest

from codemod.testing import run_tfmend
from tests.bot.forges.gitea import running_gitea
from tests.lab.azure.services import kubernetes
from tests.lab.harness.modules import read_files
from tests.lab.harness.plans import summarize
from tests.lab.harness.scenario import V4
from tests.lab.test_demo import AZURE, EXAMPLE, GROUPS, IMAGE, PROD, run
from tests.support.programs import require

pytestmark = pytest.mark.xdist_group(V4)


def test_merging_the_request_empties_the_plan(lab_for, tmp_path, monkeypatch):
    monkeypatch.setattr(kubernetes, "VERSIONS", (*kubernetes.VERSIONS, "1.31.7", "1.31.9"))
    lab, files = lab_for(V4), read_files(EXAMPLE)
    # The demo's test deploys the same example to this lab.
    files[PROD] = files[PROD].replace(b'"prod"', b'"bot"')
    lab.azure.store.put(IMAGE, {"location": "westeurope", "properties": {"osType": "Linux"}})
    state = run(lab, "apply", files).state
    for edit in AZURE:
        edit(lab.azure.store, f"{GROUPS}/platform-bot")
    drifted = run(lab, "plan", files, state).plan
    assert len(summarize(drifted)) >= len(AZURE) - 1
    (tmp_path / "plan.json").write_text(json.dumps(drifted), "utf-8")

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
