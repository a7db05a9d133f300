"""Edits that wait to be applied, and look like drift to a rule. The JSON plans come from the lab."""

import json
import shutil
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all

DATA = Path(__file__).parent / "data" / "meant"
# The rule that takes each edit for drift, and the attribute that was edited.
CASES = {
    "autoscale-off": ("autoscaled-instances", "instances"),
    "disk-upgrade-noplan": ("os-disk-storage-type", None),
    "eventhub": ("event-hubs-auto-inflate", "capacity"),
    "monitoring-off": ("aks-policy-addons", "oms_agent[0]"),
    "resize-mysql": ("storage-auto-grow", None),
    "surge-removed": ("aks-upgrade-settings", "default_node_pool[0].upgrade_settings[0]"),
    "tag-deleted": ("policy-tags", 'tags["AutoShutdown"]'),
    "tag-in-plan-text": ("policy-tags", 'tags["retired"]'),
}
HISTORIES = ("outside git", "uncommitted", "committed", "committed, with --applied")


def lay_out(case, folder, history):
    """Returns the options."""
    shutil.copytree(DATA / case / "input", folder, dirs_exist_ok=True)
    if history != "outside git":
        shutil.copytree(DATA / case / "applied", folder, dirs_exist_ok=True)
        commit_all(folder)
        shutil.copytree(DATA / case / "input", folder, dirs_exist_ok=True)
    if history.startswith("committed"):
        commit_all(folder)
    plans = [word for plan in (DATA / case).glob("plan.*") for word in ("--plan", plan)]
    return plans + ["--applied", "HEAD~"] * history.endswith("--applied")


def report(folder, *arguments):
    return json.loads(run_tfmend(folder, *arguments, "--output-format", "json").text)


@pytest.mark.parametrize("history", HISTORIES)
@pytest.mark.parametrize("case", CASES)
def test_a_plain_run_leaves_the_edit_alone(case, history, tmp_path):
    result = run_tfmend(tmp_path, "diff", *lay_out(case, tmp_path, history))
    assert (result.exit_code, result.text) == (0, "")


@pytest.mark.parametrize("history", ["uncommitted", "committed, with --applied"])
@pytest.mark.parametrize("case", CASES)
def test_an_edit_that_git_shows_is_meant_even_if_the_rule_is_named(case, history, tmp_path):
    rule, attribute = CASES[case]
    found = report(tmp_path, "check", "--select", rule, *lay_out(case, tmp_path, history))
    assert [each for each in found["findings"] if each["fix"] and each["fix"]["safety"] == "safe"] == []
    origins = {each["attribute"]: each["origin"] for each in found.get("planned_changes", ())}
    assert origins.get(attribute) == (attribute and "meant")


@pytest.mark.parametrize("history", HISTORIES)
def test_keda_is_still_turned_off(history, tmp_path):
    options = lay_out("keda-turn-off", tmp_path, history)
    assert run_tfmend(tmp_path, "fix", *options).exit_code == 0
    code = " ".join((tmp_path / "main.tf").read_text("utf-8").split())
    assert "keda_enabled = false" in code or "type = bool default = false" in code


SKU, TIMEOUT = "sku_name", "idle_timeout_in_minutes"


@pytest.mark.parametrize(
    ("history", "options", "adopted"),
    [
        ("outside git", [], {SKU, TIMEOUT}),
        ("outside git", ["--only-drift"], {SKU}),
        ("committed", ["--only-drift", "--applied", "HEAD"], {SKU, TIMEOUT}),
        ("committed, with --applied", [], {SKU}),
        ("uncommitted", [], {SKU}),
        ("uncommitted", ["--ignore-changes"], {SKU}),
        ("uncommitted", ["--unsafe-fixes"], {SKU}),
        ("uncommitted", ["--only", f"azurerm_public_ip.edge:{TIMEOUT}"], {TIMEOUT}),
        ("uncommitted", ["--only", "azurerm_public_ip.edge"], {TIMEOUT}),
        ("uncommitted", ["--only", "azurerm_public_ip.edge", "--only-drift"], set()),
    ],
)
def test_adopt_undoes_an_edit_only_by_name(history, options, adopted, tmp_path):
    changes = report(tmp_path, "adopt", *lay_out("adopt", tmp_path, history), *options)["planned_changes"]
    assert {each["attribute"] for each in changes if each["status"] == "removed"} == adopted
