"""The forms that only OpenTofu prints."""

from pathlib import Path

from codemod.plan import Action
from tests.plan.plans import json_entry, json_text, read


def actions(name):
    plan = read((Path(__file__).with_name("opentofu") / name).read_bytes())
    assert plan.complete
    return [(str(change.address), change.action) for change in plan.resources]


def test_an_ephemeral_resource_is_no_change():
    assert actions("ephemeral.json") == actions("ephemeral.txt") != []


def test_what_is_forgotten_is_not_destroyed():
    assert actions("forget.txt") == []
    assert actions("replace.txt") == [("terraform_data.a", Action.REPLACE)]


def test_an_unknown_action_costs_only_its_own_resource():
    unknown = json_entry({}, {}, "azurerm_x.other", actions=["renew"])
    plan = read(json_text(json_entry({"a": 1}, {"a": 2}), unknown))
    assert (len(plan.resources), plan.complete) == (1, False)
