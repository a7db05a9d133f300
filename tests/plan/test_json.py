"""`terraform show -json`, and the comparison that both formats share."""

import pytest

from codemod.plan import Action, Hidden, holds_hidden
from codemod.syntax import format_path
from tests.plan.plans import changes, json_entry, json_text, json_values, read


def rule(name, port, **more):
    return {"name": name, "port": port, "access": "Allow", "note": "", **more}


def shown(block):
    return {key: value for key, value in block.items() if value}


@pytest.mark.parametrize("empty", [None, {}])
def test_a_map_that_comes_or_goes_is_one_change_for_each_key(empty):
    assert json_values({"tags": {"a": "1", "b": ""}}, {"tags": empty}) == [
        (("tags", "a"), "1", None),
        (("tags", "b"), "", None),
    ]
    (change,) = changes(json_text(json_entry({"tags": empty}, {"tags": {"a": "1"}})))
    assert (format_path(change.path), change.live, change.planned) == ('tags["a"]', None, "1")


@pytest.mark.parametrize("empty", [None, []])
def test_an_absent_list_is_an_empty_one(empty):
    assert json_values({"a": ["x"], "b": empty}, {"a": empty, "b": ["y"]}) == [
        (("a",), ["x"], []),
        (("b",), [], ["y"]),
    ]


def test_noise():
    before = {"a": False, "b": 0, "c": [], "d": {}, "e": "", "f": True, "g": [{"on": False}], "h": [{}]}
    found = changes(json_text(json_entry(before, dict.fromkeys(before))))
    assert [change.path[0] for change in found if change.is_noise] == ["a", "b", "c", "d"]
    assert [change.path[0] for change in found if not change.is_noise] == ["f", "g", "h"]


def test_list_items():
    (change,) = changes(json_text(json_entry({"a": ["x", "y", "x", 1]}, {"a": ["z", "x", True]})))
    assert (change.removed_items, change.added_items) == (["y", "x", 1], ["z", True])


def test_items_of_an_unknown_list_are_not_removed():
    (change,) = changes(json_text(json_entry({"a": ["x"]}, {}, after_unknown={"a": True})))
    assert (change.planned, change.removed_items, change.recomputed) == (Hidden.UNKNOWN, [], False)


def test_an_unknown_item():
    ((_, _, planned),) = json_values({"a": ["x"]}, {"a": ["x", None]}, after_unknown={"a": [False, True]})
    assert planned == ["x", Hidden.UNKNOWN]
    assert holds_hidden({"in": planned}) and not holds_hidden({"in": ["x"]})


def test_unchanged_blocks_are_paired_first():
    a, b, c = rule("a", 1), rule("b", 2), rule("c", 3)
    assert json_values({"rule": [a, b, c]}, {"rule": [b, c | {"note": None}]}) == [
        (("rule", 0), shown(a), None)
    ]


def test_a_block_that_moved_has_its_live_index():
    before, after = {"rule": [rule("a", 1), rule("b", 2)]}, {"rule": [rule("b", 3)]}
    _, change = changes(json_text(json_entry(before, after)))
    assert (change.path, change.live, change.planned, change.exact_position) == (
        ("rule", 1, "port"),
        2,
        3,
        False,
    )


def test_blocks_of_different_names_are_not_paired():
    a, b, c = rule("a", 1), rule("b", 2), rule("c", 3)
    assert json_values({"rule": [a, b]}, {"rule": [a, c]}) == [
        (("rule", 1), shown(b), None),
        (("rule", 1), None, shown(c)),
    ]


def test_a_renamed_block_is_paired():
    before, after = {"rule": [rule("a", 1), rule("b", 2)]}, {"rule": [rule("a", 1), rule("c", 2)]}
    assert json_values(before, after) == [(("rule", 1, "name"), "b", "c")]


def test_nameless_blocks_are_paired_only_with_a_clear_match():
    def window(day, hours):
        return {"day": day, "hours": hours}

    before = {"allowed": [window("Mon", [1]), window("Tue", [2])]}
    assert json_values(before, {"allowed": [window("Tue", [3]), window("Mon", [1])]}) == [
        (("allowed", 1, "hours"), [2], [3])
    ]
    ambiguous = json_values(before, {"allowed": [window("Mon", [2])]})
    assert [len(path) for path, _, _ in ambiguous] == [2, 2, 2]


def test_a_lone_block_is_the_same_block():
    assert json_values({"disk": [{"size": 1}]}, {"disk": [{"size": 2}]}) == [(("disk", 0, "size"), 1, 2)]


def test_a_new_order_is_a_change():
    a, b = {"port": 1}, {"port": 2}
    assert json_values({"rule": [a, b]}, {"rule": [b, a]}) == [(("rule",), [a, b], [b, a])]


def test_drift_confirms_only_what_it_explains():
    recorded = {"a": 1, "b": 1, "c": ["x"], "d": ["x"], "rule": [rule("old", 1)]}
    live = {"a": 2, "b": 1, "c": ["x", "y"], "d": ["x", "y"], "rule": [rule("new", 2), rule("old", 1)]}
    planned = {"a": 1, "b": 2, "c": ["x"], "d": ["x", "z"], "rule": []}
    found = changes(json_text(json_entry(live, planned), resource_drift=[json_entry(recorded, live)]))
    assert [change.path for change in found if change.confirmed_drift] == [("a",), ("c",), ("rule", 0)]


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["no-op"], []),
        (["forget"], []),
        (["create", "delete"], [Action.REPLACE]),
        (["forget", "create"], [Action.REPLACE]),
        (["delete"], [Action.DELETE]),
    ],
)
def test_actions(actions, expected):
    deposed = json_entry({"a": 0}, None, actions=["delete"]) | {"deposed": "1a2b3c4d"}
    plan = read(json_text(json_entry({"a": 1}, {"a": 2}, actions=actions), deposed))
    assert [resource.action for resource in plan.resources] == expected


def test_a_plan_of_nothing_and_a_plan_of_some_targets():
    assert read('{"format_version": "0.1", "planned_values": {"root_module": {}}}').resources == ()
    assert not read(json_text(complete=False)).complete
