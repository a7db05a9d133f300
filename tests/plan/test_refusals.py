"""What is not a usable plan gets a message that names the file, the place and the way out."""

import gzip
import json
import pickle

import pytest

from codemod.plan import PlanError
from codemod.plan.reading import MAX_PLAN_BYTES, read_plan
from tests.plan.plans import json_entry, json_text, read, resource_text, saved, values


def nested_text(levels):
    opening = [f"{'    ' * level}~ a = {{" for level in range(levels)]
    closing = [f"{'    ' * level}  }}" for level in reversed(range(levels))]
    return resource_text("\n".join([*opening, f"{'    ' * levels}~ a = 1 -> 2", *closing]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\x00", "plan: this is a binary plan"),
        (gzip.compress(b"plan", mtime=0), "plan: this is a binary or compressed file"),
        (" \n", "plan: the plan is empty"),
        ('{"@level":"info","type":"version"}\n' * 2, "plan:1: this is the output of `terraform plan -json`"),
        ('{\n  "version": 4,\n  "lineage": "x",\n  "resources": []\n}', "plan:1: this is a state"),
        ('{"format_version":"1.0","values":{}}', "plan:1: this is a state"),
        ('{"name": "x"}', "plan:1: this is JSON, but not a plan"),
        ("[1, 2]", "plan: found no Terraform"),
        ('resource "azurerm_x" "main" {\n  a = 1\n}\n', "plan: found no Terraform"),
        ('\n{"format_version":"1.2","a":"opensesame', "plan:2:29: the JSON is cut off"),
        (json_text(errored=True), "plan:1: this plan failed"),
        ("\n╷\n│ Error: Invalid value\n│ opensesame\n╵\n", "plan:3: this plan failed"),
        (
            "Terraform planned the following actions, but then encountered a problem:",
            "plan:1: this plan failed",
        ),
        ("This is a refresh-only plan, so Terraform will not", "plan:1: a refresh-only plan"),
        ("No changes. Your infrastructure still matches the configuration.", "plan:1: a refresh-only plan"),
        ('{"planned_values":{},"resource_drift":[{}]}', "plan:1: a refresh-only plan"),
        ("Plan: 1 to add, 0 to change, 0 to destroy.", "plan:1: the plan's resources are missing"),
        (
            json_text(json_entry("opensesame", {})),
            "plan:1: resource_changes[0] is not as Terraform writes it",
        ),
        (json_text(json_entry({}, {}, "opensesame")), "plan:1: resource_changes[0] is not as Terraform"),
    ],
)
def test_the_message_gives_the_right_command(data, message):
    with pytest.raises(PlanError) as caught:
        read(data)
    assert str(caught.value).startswith(message)
    assert "terraform show -json" in str(caught.value)
    assert "opensesame" not in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_resource_without_its_address_is_not_guessed():
    with pytest.raises(PlanError, match="plan:1: this resource lacks the line above it"):
        read(resource_text("~ a = 1 -> 2").split("\n", 1)[1])


def test_a_newer_json_format():
    with pytest.raises(PlanError, match="format_version is newer"):
        read(json_text(format_version="2.0"))


@pytest.mark.parametrize("options", [{"sort_keys": True}, {"indent": 2}])
def test_reformatted_json(options):
    text = saved("subnet-4.74.0", "show.json")
    assert read("Plan follows\n" + json.dumps(json.loads(text), **options)) == read(text)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(PlanError, match="cannot read the plan") as caught:
            read_plan(path)
        assert caught.value.name == str(path)


def test_the_size_limit(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_PLAN_BYTES + 1)
    with pytest.raises(PlanError, match="larger than the limit of 512 MiB"):
        read_plan(tmp_path / "huge")


def test_the_nesting_limit():
    assert values(nested_text(199)) == [(("a",) * 200, 1, 2)]
    for data in (nested_text(201), '{"format_version":"1.2","a":' + "[" * 100_000):
        with pytest.raises(PlanError, match="nested too deeply"):
            read(data)


@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"a": inner}], ids=["list", "map"])
@pytest.mark.parametrize("side", ["before", "after"])
def test_json_has_the_same_nesting_limit(wrap, side):
    def plan(levels):
        value = 1
        for _ in range(levels):
            value = wrap(value)
        return json_text(json_entry(**{"before": {}, "after": {}, side: {"a": value}}))

    assert len(values(plan(200))) == 1
    with pytest.raises(PlanError, match="the limit is 200 levels"):
        read(plan(201))
