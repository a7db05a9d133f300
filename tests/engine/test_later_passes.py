"""A later pass keeps the values of the runs that no edit reaches, and of no others."""

import pytest

from codemod.syntax import Document
from tests.support.workspaces import block, instances, resource, workspace_of

FILES = {
    "main.tf": block("variable size", default="0")
    + block("variable extra", default="0")
    + block("module disk", source='"./disk"', size="var.size")
    + block("module extra", source='"./extra"', count="var.extra"),
    "disk/main.tf": block("variable size") + resource(size="var.size"),
    "extra/main.tf": resource(size="100"),
    "dev.tfvars": "size = 1\n",
    "prod.tfvars": "size = 2\nextra = 1\n",
}


def sizes(workspace):
    return sorted(instance["size"].data for instance in instances(workspace))


def edited(earlier, path, old, new):
    return earlier.with_files({path: Document(path, earlier.document(path).data.replace(old, new))})


@pytest.mark.parametrize(
    ("name", "old", "new", "expected", "kept"),
    [
        ("dev.tfvars", b"1", b"7", [0, 2, 7, 100], {"", "prod.tfvars"}),
        ("extra/main.tf", b"100", b"200", [0, 1, 2, 200], {"", "dev.tfvars"}),
        ("disk/main.tf", b"var.size", b"var.size + 10", [10, 11, 12, 100], set()),
        ("main.tf", b"var.size", b"5", [5, 5, 5, 100], set()),
    ],
)
def test_only_the_runs_that_read_an_edited_file_are_evaluated_again(tmp_path, name, old, new, expected, kept):
    first = workspace_of(tmp_path, FILES)
    before = first.scopes
    assert sizes(first) == [0, 1, 2, 100]
    second = edited(first, tmp_path.resolve() / name, old, new)
    second.take_over_runs(first)
    assert sizes(second) == expected
    assert {scope.run.label for scope in second.scopes if scope in before} == kept
    assert all(instance.scope.workspace is second for instance in instances(second))


def test_a_kept_run_sees_the_new_text_of_a_module_that_it_had_not_entered(tmp_path):
    first = workspace_of(tmp_path, FILES)
    assert [scope.resolve(["var", "size"])[0].data for scope in first.scopes] == [0, 1, 2]
    second = edited(first, tmp_path.resolve() / "extra/main.tf", b"100", b"200")
    second.take_over_runs(first)
    assert (second.scopes, sizes(second)) == (first.scopes, [0, 1, 2, 200])


def test_a_run_that_is_near_its_budget_starts_again(tmp_path):
    first = workspace_of(tmp_path, FILES)
    first.scopes[0].budget.left = 1
    second = edited(first, tmp_path.resolve() / "dev.tfvars", b"1", b"7")
    second.take_over_runs(first)
    assert sizes(second) == [0, 2, 7, 100]
