"""With many instances, consumers are found through an index. It must find them all."""

import pytest

from benchmarks import blocks, large_inputs
from benchmarks.bench import write_tree
from codemod.rules import block_edits
from codemod.terraform.analysis import consumers as search
from codemod.testing import run_tfmend

RELEASES = "".join(f'    c{number} = {{ release = "1.29.{number}" }}\n' for number in range(20))
CLUSTERS = blocks.cluster("main", "each.value.release", first="\n  for_each = local.clusters\n")
CALLS = 'module "m" {\n  source = "./m"\n  for_each = local.clusters\n  release = each.value.release\n}\n'
OTHER_USER = """
resource "azurerm_resource_group" "named" {
  for_each = local.clusters
  name     = each.key == "c7" ? each.value.release : each.key
}
"""


@pytest.mark.parametrize("user", [CLUSTERS, CALLS], ids=["resource", "module"])
@pytest.mark.parametrize("other_user", ["", OTHER_USER], ids=["alone", "shared"])
def test_the_index_changes_no_result(tmp_path, monkeypatch, user, other_user):
    files = {
        "main.tf": f"{blocks.PROVIDER}locals {{\n  clusters = {{\n{RELEASES}  }}\n}}\n{user}{other_user}"
    }
    if user is CALLS:
        files["m/main.tf"] = blocks.variable("release") + blocks.cluster("main", "var.release")
    write_tree(tmp_path, files)

    indexed = run_tfmend(tmp_path, "diff")
    monkeypatch.setattr(search, "MANY", 1000)

    assert indexed == run_tfmend(tmp_path, "diff")
    assert ('-    c7 = { release = "1.29.7" }' in indexed.text) == (not other_user)


@pytest.mark.parametrize(
    ("actions", "edits"),
    [
        ("each.value.actions", 20),
        ('each.key != "s7" || contains(each.value.actions, "none") ? each.value.actions : ["other"]', 19),
    ],
    ids=["all arrive", "one does not"],
)
def test_trying_values_together_changes_no_result(tmp_path, monkeypatch, actions, edits):
    files = large_inputs.many_delegations(20)
    files["main.tf"] = files["main.tf"].replace("each.value.actions", actions)
    write_tree(tmp_path, files)

    together = run_tfmend(tmp_path, "diff")
    monkeypatch.setattr(block_edits, "FEW", 1000)
    monkeypatch.setattr(search, "MANY", 1000)

    assert together == run_tfmend(tmp_path, "diff")
    assert together.text.count('-    actions = ["none"]') == edits
