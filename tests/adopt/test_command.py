"""The options, the exit codes and the reports of `tfmend adopt`."""

import json

import pytest

from codemod.testing import run_tfmend
from tests.adopt.support import GROUP, Project, resource, tags, text_update, update
from tests.plan.plans import json_text

CLUSTER = "azurerm_kubernetes_cluster.main"
TAGGED = resource('tags = { env = "a" }')
ENV = tags({"env": "b"}, {"env": "a"})


def test_nothing_is_written_without_write(tmp_path):
    project = Project(tmp_path, TAGGED, [ENV])
    result = project.run("adopt")
    assert (result.exit_code, project.text()) == (1, TAGGED)
    assert "--write" in result.stderr and '+  tags = { env = "b" }' in result.text


def test_a_plan_is_required(tmp_path):
    result = run_tfmend(tmp_path, "adopt")
    assert result.exit_code == 2 and "--plan FILE" in result.stderr


def test_what_the_refresh_confirms_is_marked(tmp_path):
    entry = tags({"env": "b", "meant": "old"}, {"env": "a", "meant": "new"})
    drift = tags({"env": "a", "meant": "old"}, {"env": "b", "meant": "old"})
    code = resource('tags = { env = "a", meant = "new" }')
    project = Project(tmp_path, code, json_text(entry, resource_drift=[drift]))
    assert (
        f'{GROUP}: tags["env"] (confirmed drift)\n    update {GROUP}: tags["meant"]\n'
        in project.run("adopt").stderr
    )
    report = json.loads(project.run("adopt", "--output-format", "json").text)
    assert [change["confirmed_drift"] for change in report["planned_changes"]] == [True, False]
    assert [finding["fix"]["paths"] for finding in report["findings"]] == [["main.tf"]] * 2


def test_creates_destroys_and_unknown_values_are_refused_with_their_reasons(tmp_path):
    code = TAGGED + resource('name = "n"', "azurerm_subnet.new")
    plan = [
        update(None, {"name": "n"}, "azurerm_subnet.new", actions=("create",)),
        update({"name": "o"}, None, "azurerm_subnet.old", actions=("delete",)),
        update({"name": "n"}, {}, after_unknown={"name": True}),
    ]
    said = Project(tmp_path, code, plan).refusal()
    assert "create azurerm_subnet.new\n      it does not exist" in said
    assert "destroy azurerm_subnet.old\n      adopt changes arguments" in said
    assert "unknown until apply" in said


def test_a_comment_protects_a_block(tmp_path):
    assert "silenced" in Project(tmp_path, "# tfmend: ignore[adopt]\n" + TAGGED, [ENV]).refusal()


def test_an_adoption_that_may_leave_a_change_answers_to_the_guard(tmp_path):
    network = "azurerm_virtual_network.main"
    code = resource('name = "n"\nedge_zone = "x"', network) + resource(
        "location = data.azurerm_x.main.location"
    )
    code += f'data "azurerm_x" "main" {{\n  depends_on = [{network}]\n}}\n'
    project = Project(tmp_path, code, [update({"edge_zone": ""}, {"edge_zone": "x"}, network)])
    held = project.run("adopt")
    assert held.text == "" and "read only during apply" in held.stderr and "--unsafe-fixes" in held.stderr
    assert project.adopt("--unsafe-fixes") == ['-edge_zone = "x"']


KEYS = ("a:b", "c")
MANY = {
    "main.tf": 'module "m" {\n  source = "./m"\n}\n' + TAGGED,
    "m/main.tf": resource('for_each = { "a:b" = { env = "a" }, c = { env = "a" } }\ntags = each.value'),
}
MANY_CHANGES = [
    tags({"env": "b", "x:y": "1"}, {"env": "a"}),
    *(tags({"env": "b"}, {"env": "a"}, f'module.m.{GROUP}["{key}"]') for key in KEYS),
]


@pytest.mark.parametrize(
    ("only", "count"),
    [
        ([GROUP], 2),
        ([f"{GROUP}:tags"], 2),
        ([f"{GROUP}:tags.env"], 1),
        ([f'{GROUP}:tags["x:y"]'], 1),
        (["module.m"], 2),
        ([f"module.m.{GROUP}"], 2),
        ([f'module.m.{GROUP}["a:b"]:tags["env"]'], 1),
        (["module.m", f"{GROUP}:tags.env"], 3),
    ],
)
def test_only(tmp_path, only, count):
    project = Project(tmp_path, MANY, MANY_CHANGES)
    options = [f"--only={each}" for each in only]
    assert [status for status, _, _ in project.account("adopt", *options)] == ["removed"] * count
    project.adopt(*options)
    assert [status for status, _, _ in project.account("adopt")].count("outdated") == count


@pytest.mark.parametrize(
    "only", ["module.x", f"{GROUP}2", f"{GROUP}:name", f"{GROUP}[0]", "main", f"{GROUP}:[", ""]
)
def test_an_only_that_matches_nothing_is_an_error(tmp_path, only):
    result = Project(tmp_path, MANY, MANY_CHANGES).run("adopt", "--only", only)
    assert (result.exit_code, result.text) == (2, "")
    assert result.stderr.startswith(f"error: --only {only}:")


def ignored(project):
    (line,) = (line for line in project.adopt("--ignore-changes") if "ignore_changes" in line)
    return line.removeprefix("+ignore_changes = ")


def test_one_tag_is_ignored_and_never_all(tmp_path):
    assert ignored(Project(tmp_path, resource('name = "n"'), [tags({"a b": "1"}, None)])) == '[tags["a b"]]'


def test_an_argument_of_a_list_of_blocks_is_ignored_by_index(tmp_path):
    code = resource("default_node_pool {\n  node_count = 1\n}", CLUSTER)
    plan = text_update(
        "~ default_node_pool {\n    ~ node_count = 3 -> 1\n  }\n\n  # (1 unchanged block hidden)", CLUSTER
    )
    assert ignored(Project(tmp_path, code, plan)) == "[default_node_pool[0].node_count]"


@pytest.mark.parametrize("address", [GROUP, "other_thing.main"])
def test_what_is_or_may_be_a_set_of_blocks_is_ignored_whole(tmp_path, address):
    code = resource('security_rule {\n  name = "a"\n  priority = 1\n}', address)
    sides = ({"security_rule": [{"name": "a", "priority": priority}]} for priority in (2, 1))
    assert ignored(Project(tmp_path, code, [update(*sides, address)])) == "[security_rule]"


def test_a_sensitive_value_can_be_ignored(tmp_path):
    plan = [tags({"env": "b"}, {"env": "a"}, before_sensitive={"tags": {"env": True}})]
    assert ignored(Project(tmp_path, TAGGED, plan)) == '[tags["env"]]'


def test_ignoring_says_that_it_reaches_the_other_instances(tmp_path):
    project = Project(tmp_path, resource("count = 2"), [tags({"a": "1"}, None, f"{GROUP}[0]")])
    assert f"also for {GROUP}[1]" in project.run("adopt", "--ignore-changes").stderr


def test_nothing_is_ignored_inside_a_registry_module(tmp_path):
    code = 'module "n" {\n  source = "Azure/subnets/azurerm"\n  subnets = { a = {} }\n}\n'
    plan = [
        update({"service_endpoints": ["S"]}, {"service_endpoints": []}, 'module.n.azurerm_subnet.subnet["a"]')
    ]
    assert "takes no ignore_changes" in Project(tmp_path, code, plan).refusal("--ignore-changes")
