"""The lab can fail, fails only the scenario at fault, and cannot reach out."""

import importlib
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.lab.harness import proof
from tests.lab.harness.scenario import V3, all_scenarios
from transforms.compute import os_disk_storage_type

pytestmark = pytest.mark.xdist_group(V3)


def scenario(name):
    return next(each for each in all_scenarios() if each.name == name)


def test_a_rule_that_ignores_the_wrong_path_fails(lab_for, monkeypatch):
    monkeypatch.setattr(os_disk_storage_type, "TYPE", ("os_disk", 0, "caching"))

    (failure,) = proof.prove_all(lab_for(V3), [scenario("os-disk-linux")]).values()

    assert str(failure).startswith("the plan after the fix without a plan: expected no changes")
    assert "os_disk[0].caching" in str(failure)


def test_the_endpoint_without_its_guard_fails_for_replacing_the_cluster(lab_for, monkeypatch):
    monkeypatch.setattr(importlib.import_module("codemod.rules.guard"), "_hazards", lambda *_: iter(()))

    (failure,) = proof.prove_all(lab_for(V3), [scenario("cascade-endpoint")]).values()

    assert str(failure).startswith("the safe fix before Azure's change: it plans ['replace module.aks.")


def test_a_scenario_that_does_not_apply_fails_alone(lab_for):
    good = scenario("endpoint-first")
    invalid = replace(good, name="invalid", config=good.config.replace("dns_prefix", "dns_suffix"))
    no_drift = replace(good, name="no-drift", azure=[lambda store, group_id: None])

    verdicts = proof.prove_all(lab_for(V3), [invalid, good, no_drift])

    assert verdicts["endpoint-first"] is None
    assert str(verdicts["invalid"]).startswith("the first apply: ")
    assert str(verdicts["no-drift"]).startswith("the drift: ")


def test_commands_see_no_interface_but_loopback(lab_for):
    lab = lab_for(V3)
    if not lab.enter:
        pytest.skip("this system allows no network namespace")
    script = "import socket; print(*(name for _, name in socket.if_nameindex()))"
    done = subprocess.run(
        [*lab.enter, sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["lo"]
