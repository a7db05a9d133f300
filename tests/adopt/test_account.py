"""The closing account of check, diff and fix."""

import json

import pytest

from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.adopt import support
from tests.adopt.support import GROUP, resource, tags, update

SCALE_SET = "azurerm_linux_virtual_machine_scale_set.main"
DISK = "os_disk[0].storage_account_type"
CODE = resource('source_image_id = "/i"\nos_disk {\n  storage_account_type = "Standard_LRS"\n}', SCALE_SET)
APPLIED = ("--applied", "HEAD")
RULE = ("--select", "os-disk-storage-type", *APPLIED)


class Project(support.Project):
    def __init__(self, folder, files, plan):
        super().__init__(folder, files, plan)
        commit_all(folder)


def replacement(live, planned, address, *forcing, **change):
    return update(live, planned, address, actions=("delete", "create"), replace_paths=forcing, **change)


def disk(kind):
    return {"os_disk": [{"storage_account_type": kind}]}


PREMIUM = replacement(
    disk("Premium_LRS"), disk("Standard_LRS"), SCALE_SET, ["os_disk", 0, "storage_account_type"]
)


def test_what_remains_comes_first_and_in_it_the_replacements(tmp_path):
    code = CODE + resource('tags = { a = "1" }') + resource('name = "b"', "other_thing.z")
    plan = [
        update(None, {}, "a_thing.new", actions=("create",)),
        tags({"a": "2"}, {"a": "1"}),
        PREMIUM,
        update({}, None, "b_thing.old", actions=("delete",)),
        replacement({"name": "a"}, {"name": "b"}, "other_thing.z", ["name"]),
    ]
    lines = Project(tmp_path, code, plan).run("check", *RULE).stderr.splitlines()
    assert lines[3].startswith("      changed-outside: ")
    assert [line for line in lines if not line.startswith(" " * 6)][:8] == [
        "Plan plan: 5 changes.",
        "  Left in the plan (4):",
        "    replace other_thing.z: name (forces replacement, no edit asked for it)",
        "    destroy b_thing.old",
        f'    update {GROUP}: tags["a"] (no edit asked for it)',
        "    create a_thing.new",
        "  Removed by the fixes (1):",
        f"    replace {SCALE_SET}: {DISK} (forces replacement, no edit asked for it) [os-disk-storage-type]",
    ]


def test_a_fix_that_is_declined_would_remove_its_change(tmp_path):
    project = Project(tmp_path, CODE, [PREMIUM])
    result = run_tfmend(tmp_path, "fix", "--plan", "plan", "--interactive", *RULE, stdin=b"n\n")
    assert f"held back would remove (1):\n    replace {SCALE_SET}" in result.stderr
    assert project.text() == CODE


def test_after_the_fix_the_code_no_longer_asks_for_the_change(tmp_path):
    project = Project(tmp_path, CODE, [PREMIUM])
    assert project.account("fix", *RULE) == [("removed", SCALE_SET, DISK)]
    assert project.account("check", *RULE) == [("outdated", SCALE_SET, DISK)]


@pytest.mark.parametrize(
    ("rule", "status"), [("os-disk-storage-type", "removed"), ("kube-dashboard", "remains")]
)
def test_echoes_of_a_replacement_follow_it_down_a_chain(tmp_path, rule, status):
    code = (
        CODE
        + resource(f"parent = {SCALE_SET}.id", "a_thing.b")
        + resource("parent = a_thing.b.id", "a_thing.a")
    )
    echoes = [
        replacement({"parent": "/x"}, {}, f"a_thing.{name}", ["parent"], after_unknown={"parent": True})
        for name in "ab"
    ]
    project = Project(tmp_path, code, [*echoes, PREMIUM])
    assert [fate for fate, _, _ in project.account("check", "--select", rule, *APPLIED)] == [status] * 3
    said = project.run("check", "--select", rule).stderr
    assert f"an echo of {SCALE_SET}, which is replaced or created" in said and "an echo of a_thing.b" in said


def test_an_echo_stays_while_its_cause_has_any_change_left(tmp_path):
    code = (
        CODE
        + f'data "a_thing" "d" {{\n  depends_on = [{SCALE_SET}]\n}}\n'
        + resource("location = data.a_thing.d.location")
    )
    cause = json.loads(json.dumps(PREMIUM))
    cause["change"]["before"]["source_image_id"], cause["change"]["after"]["source_image_id"] = "/old", "/i"
    read = update(None, {}, "data.a_thing.d", actions=("read",))
    echo = replacement({"location": "x"}, {}, GROUP, ["location"], after_unknown={"location": True})
    assert ("remains", GROUP, "location") in Project(tmp_path / "a", code, [cause, read, echo]).account(
        "check", *RULE
    )
    assert ("removed", GROUP, "location") in Project(tmp_path / "b", code, [PREMIUM, read, echo]).account(
        "check", *RULE
    )


def test_a_tainted_resource_is_still_replaced_after_the_fix(tmp_path):
    entry = update(disk("Premium_LRS"), disk("Standard_LRS"), SCALE_SET, actions=("delete", "create"))
    project = Project(tmp_path, CODE, [entry | {"action_reason": "replace_because_tainted"}])
    assert (
        f"Left in the plan (1):\n    replace {SCALE_SET}\n      it is tainted"
        in project.run("check", *RULE).stderr
    )


def test_what_a_replacement_may_only_reset_is_set_apart(tmp_path):
    entry = replacement({"name": "a", "profile": [{"x": 1}]}, {"name": "b", "profile": []}, GROUP, ["name"])
    assert Project(tmp_path, resource('name = "b"'), [entry]).account("check", *RULE) == [
        ("remains", GROUP, "name"),
        ("incidental", GROUP, "profile[0]"),
    ]


def test_a_long_account_is_cut_unless_verbose(tmp_path):
    project = Project(tmp_path, resource('name = "n"'), [tags({f"k{n}": "1" for n in range(25)}, None)])
    assert "--verbose shows 5 more." in project.run("check", *RULE).stderr
    assert project.run("check", "--verbose", *RULE).stderr.count("update ") == 25


def test_without_a_plan_there_is_no_account(tmp_path):
    Project(tmp_path, CODE, [])
    result = run_tfmend(tmp_path, "check", "--output-format", "json", *RULE)
    assert "planned_changes" not in json.loads(result.text) and "Plan" not in result.stderr
