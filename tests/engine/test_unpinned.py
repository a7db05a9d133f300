"""`init -upgrade` can bring another release of a module with no edit."""

import json

import pytest

from codemod.rules.applied.unpinned import is_pinned
from codemod.testing import run_tfmend
from tests.adopt.support import text_update
from tests.engine.test_applied import APPLIED, box, history
from tests.support.module_libraries import installed
from tests.support.workspaces import block

GIT = "git::https://example.invalid/m.git"
MODULE = (
    block("variable size", default="1")
    + box("var.size")
    + block("output size", value="var.size")
    + block("output sum", value="var.size + 0")
)


@pytest.mark.parametrize(
    ("source", "version", "pinned"),
    [
        ("acme/m/acme", "1.2.0", True),
        ("acme/m/acme", "= 1.2.0", True),
        ("acme/m/acme", "~> 1.2.0", False),
        ("acme/m/acme", "", False),
        ("tfr:///acme/m/acme?version=1.2.0", "", True),
        (GIT, "", False),
        (f"{GIT}?ref=main", "", False),
        (f"{GIT}?ref=v1", "", False),
        (f"{GIT}?ref=v1.2.0&depth=1", "", True),
        (f"{GIT}?ref=aks/v1.2.0", "", True),
        (f"{GIT}?ref=51d4629", "", True),
        ("https://example.invalid/m-1.2.0.zip", "", True),
        ("./m", "", True),
    ],
)
def test_what_pins_a_release(source, version, pinned):
    assert is_pinned(source, version) is pinned


@pytest.mark.parametrize(
    ("version", "inputs", "size", "address", "origin"),
    [
        ("1.0.0", {}, "module.m.size", "acme_box.a", "unasked"),
        ("~> 1.0", {}, "module.m.size", "acme_box.a", "undecided"),
        ("~> 1.0", {}, "max(module.m.size, 0)", "acme_box.a", "undecided"),
        ("~> 1.0", {}, "1", "acme_box.a", "unasked"),
        ("~> 1.0", {"size": "1"}, "module.m.size", "acme_box.a", "unasked"),
        ("~> 1.0", {"size": "1"}, "module.m.sum", "acme_box.a", "undecided"),
        ("1.0.0", {}, "1", "module.m.acme_box.a", "unasked"),
        ("~> 1.0", {}, "1", "module.m.acme_box.a", "undecided"),
        ("~> 1.0", {"size": "1"}, "1", "module.m.acme_box.a", "unasked"),
    ],
)
def test_a_value_that_rests_on_unpinned_code_is_undecided(repo, version, inputs, size, address, origin):
    call = block("module m", source='"acme/m/acme"', version=f'"{version}"', **inputs)
    files = installed("m", "registry.terraform.io/acme/m/acme", {"main.tf": MODULE}, "1.0.0")
    plan = text_update("~ size = 5 -> 1", "acme_box.a").replace("acme_box.a", address)
    history(repo, {"main.tf": call + box(size), "plan": plan, ".gitignore": ".terraform\n", **files})
    report = run_tfmend(repo.root, "check", "--plan", "plan", "--output-format", "json", *APPLIED)
    assert [each["origin"] for each in json.loads(report.text)["planned_changes"]] == [origin]
