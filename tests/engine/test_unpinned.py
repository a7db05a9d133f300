"""`init -upgrade` can bring another release of a module with no edit."""

import json

import pytest

from codemod.rules.applied.unpinned import is_pinned
from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.adopt.support import text_update
from tests.engine.test_applied import APPLIED, box, history
from tests.engine.test_data_edits import write
from tests.support.module_libraries import installed
from tests.support.workspaces import block

GIT = "git::https://example.invalid/m.git"
MODULE = (
    block("variable size", default="1")
    + box("var.size")
    + block("output size", value="var.size")
    + block("output sizes", value="{}")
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
        ("~> 1.0", {}, "module.m.size > 0 ? 1 : 2", "acme_box.a", "undecided"),
        ("~> 1.0", {}, 'lookup(module.m.sizes, "a", 1)', "acme_box.a", "undecided"),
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


@pytest.mark.parametrize(("version", "ignored"), [("1.0.0", True), ("~> 1.0", False)])
def test_a_tag_that_a_release_may_have_dropped_is_not_ignored(tmp_path, version, ignored):
    code = block("module m", source='"acme/m/acme"', version=f'"{version}"')
    code += block("resource azurerm_resource_group main", tags="module.m.sizes")
    plan = text_update('~ tags = {\n    - "old" = "x" -> null\n  }', "azurerm_resource_group.main")
    files = installed("m", "registry.terraform.io/acme/m/acme", {"main.tf": MODULE}, "1.0.0")
    write(tmp_path, {"main.tf": code, "plan": plan, ".gitignore": ".terraform\n", **files})
    commit_all(tmp_path)
    assert ("ignore_changes" in run_tfmend(tmp_path, "diff", "--plan", "plan", *APPLIED).text) is ignored
