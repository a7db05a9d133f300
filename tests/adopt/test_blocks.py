"""Nested blocks: added, removed and changed."""

import pytest

from tests.adopt.support import GROUP, Project, resource, text_update, update

CLUSTER = "azurerm_kubernetes_cluster.main"
SUBNET = "azurerm_subnet.main"


def rule(name, priority):
    return {"name": name, "priority": priority}


def rules(live, planned, address=GROUP):
    return update({"security_rule": live}, {"security_rule": planned}, address)


def written(*blocks, block_type="security_rule"):
    bodies = ("".join(f"  {name} = {value!r}\n" for name, value in block.items()) for block in blocks)
    return "\n".join(f"{block_type} {{\n{body}}}\n" for body in bodies).replace("'", '"')


A, B, C = rule("a", 1), rule("b", 2), rule("c", 3)
DYNAMIC = """
dynamic "security_rule" {{
  for_each = {}
  content {{
    name     = security_rule.{}
    priority = security_rule.value.priority
  }}
}}
"""
FROM_A_LIST = resource(DYNAMIC.format("var.rules", "value.name")) + 'variable "rules" {}\n'
FROM_A_MAP = resource(DYNAMIC.format("var.rules", "key")) + 'variable "rules" {}\n'
LIST = 'rules = [\n  { name = "a", priority = 1 },\n  { name = "b", priority = 2 },\n]\n'
MAP = "rules = {\n  a = { priority = 1 }\n  b = { priority = 2 }\n}\n"


def test_a_block_is_found_by_its_name_and_not_by_its_place(tmp_path):
    project = Project(tmp_path, resource(written(B, A)), [rules([rule("a", 9), B], [A, B])])
    assert project.adopt() == ["-priority = 1", "+priority = 9"]


def test_a_block_without_a_name_is_found_by_its_content(tmp_path):
    kept, before, after = ({"day": day, "hours": [hour]} for day, hour in (("Mo", 1), ("Tu", 1), ("Tu", 2)))
    code = resource(f"maintenance_window {{\n{written(before, kept, block_type='allowed')}}}", CLUSTER)
    live, planned = ({"maintenance_window": [{"allowed": [kept, block]}]} for block in (after, before))
    project = Project(tmp_path, code, [update(live, planned, CLUSTER)])
    project.adopt()
    assert project.text() == code.replace("[1]", "[2]", 1)


def test_plan_text_that_does_not_tell_the_block_is_no_guess(tmp_path):
    code = resource(
        written({"port": 1, "x": "a"}, {"port": 1, "x": "b"}, block_type="rule"), "other_thing.main"
    )
    plan = text_update(
        "~ rule {\n    ~ port = 2 -> 1\n  }\n\n  # (1 unchanged block hidden)",
        "other_thing.main",
    )
    assert "does not tell which rule block" in Project(tmp_path, code, plan).refusal()


def test_blocks_are_added_and_removed(tmp_path):
    project = Project(tmp_path, resource(written(B, A)), [rules([A, C, rule("d", 4)], [A, B])])
    project.adopt()
    assert " ".join(project.text().split()) == " ".join(resource(written(A, C, rule("d", 4))).split())


def test_instances_that_gained_the_same_block_get_it_once(tmp_path):
    whole = A | {"access": "Deny", "direction": "Inbound", "protocol": "Tcp"}
    plan = [rules([whole], [], f"{GROUP}[{index}]") for index in (0, 1)]
    assert Project(tmp_path, resource("count = 2"), plan).adopt().count("+security_rule {") == 1


def test_a_new_block_comes_without_its_read_only_attributes(tmp_path):
    agent = {"log_analytics_workspace_id": "/w", "oms_agent_identity": [{"client_id": "1"}]}
    plan = [update({"oms_agent": [agent]}, {"oms_agent": []}, CLUSTER)]
    lines = Project(tmp_path, resource('name = "n"', CLUSTER), plan).adopt()
    assert lines == ["+oms_agent {", '+log_analytics_workspace_id = "/w"', "+}"]


def test_without_a_schema_a_block_may_only_set_what_its_siblings_do(tmp_path):
    code = resource(written(A), "other_thing.main")
    assert '+name = "b"' in Project(tmp_path / "a", code, [rules([A, B], [A], "other_thing.main")]).adopt()
    unsure = [rules([A, B | {"etag": "1"}], [A], "other_thing.main")]
    assert "etag may be read-only" in Project(tmp_path / "b", code, unsure).refusal()


def test_a_required_block_stays(tmp_path):
    plan = [update({"default_node_pool": []}, {"default_node_pool": [{"name": "a"}]}, CLUSTER)]
    code = resource(written({"name": "a"}, block_type="default_node_pool"), CLUSTER)
    assert "requires it" in Project(tmp_path, code, plan).refusal()


def delegations(live):
    code = resource(written({"name": "a"}, {"name": "c"}, block_type="delegation"), SUBNET)
    sides = ({"delegation": [{"name": name} for name in names]} for names in (live, "ac"))
    return code, [update(*sides, SUBNET)]


@pytest.mark.parametrize("live", ["abc", "acd", "acde", "abdc"])
def test_in_a_list_new_blocks_take_their_live_places(tmp_path, live):
    project = Project(tmp_path, *delegations(live))
    project.adopt()
    assert "".join(project.text().split('"')[5::2]) == live


def test_a_block_that_would_have_to_go_first_is_refused(tmp_path):
    assert "order of delegation blocks matters" in Project(tmp_path, *delegations("bac")).refusal()


@pytest.mark.parametrize(("code", "values"), [(FROM_A_LIST, LIST), (FROM_A_MAP, MAP)])
@pytest.mark.parametrize("live", [[A], [A, B, C], [A, rule("b", 9)], [B, C]])
def test_a_dynamic_block_changes_through_its_collection(tmp_path, code, values, live):
    project = Project(tmp_path, {"main.tf": code, "terraform.tfvars": values}, [rules(live, [A, B])])
    project.adopt()
    assert project.text() == code
    assert [int(c) for c in project.text("terraform.tfvars") if c.isdigit()] == [b["priority"] for b in live]


@pytest.mark.parametrize(
    ("for_each", "value", "off"),
    [("var.on ? [1] : []", "true", "false"), ("var.on == null ? [] : [var.on]", '"x"', "null")],
)
def test_a_dynamic_block_that_is_not_live_is_switched_off(tmp_path, for_each, value, off):
    code = resource(
        f'dynamic "security_rule" {{\n  for_each = {for_each}\n  content {{\n    name = "a"\n  }}\n}}'
    )
    files = {"main.tf": code + 'variable "on" {}\n', "terraform.tfvars": f"on = {value}\n"}
    assert Project(tmp_path, files, [rules([], [{"name": "a"}])]).adopt() == [
        f"-on = {value}",
        f"+on = {off}",
    ]


def test_a_collection_that_something_else_uses_stays(tmp_path):
    code = FROM_A_MAP + resource("for_each = var.rules", SUBNET)
    project = Project(tmp_path, {"main.tf": code, "terraform.tfvars": MAP}, [rules([A], [A, B])])
    assert "also used by for_each of azurerm_subnet.main" in project.refusal()


def test_blocks_that_are_written_as_a_list_of_objects(tmp_path):
    code = resource(LIST.replace("rules", "security_rule"))
    lines = Project(tmp_path / "a", code, [rules([rule("b", 9)], [B, A])]).adopt()
    assert [line for line in lines if line[0] == "+"] == ['+{ name = "b", priority = 9 },']
    assert len(lines) == 3
    assert "list of objects" in Project(tmp_path / "b", code, [rules([A, B, C], [A, B])]).refusal()


def test_a_dynamic_block_over_an_unknown_collection_stays(tmp_path):
    code = FROM_A_MAP.replace("security_rule.value.priority", "1")
    plan = [rules([rule("a", 2), rule("b", 1)], [A, rule("b", 1)])]
    assert "every instance of its dynamic security_rule block" in Project(tmp_path, code, plan).refusal()
