"""Where a new key or item at the definition would break a type, it goes to the argument."""

import pytest

from tests.adopt.support import GROUP, Project, resource, tags, update

SUBNET = "azurerm_subnet.main"
SUBNETS = 'locals {\n  all = { a = { cidr = "x" }, b = { cidr = "y" } }\n}\n'
SQL = ["Microsoft.Sql"]


def endpoints(live, planned, key=""):
    return update({"service_endpoints": live}, {"service_endpoints": planned}, SUBNET + key)


@pytest.mark.parametrize(
    ("for_each", "reader"),
    [("local.all", 'output "o" {\n  value = length(tomap(local.all))\n}\n'), ("true ? local.all : {}", "")],
)
def test_one_entry_of_a_map_whose_entries_must_be_alike(tmp_path, for_each, reader):
    code = resource(f"for_each = {for_each}\nservice_endpoints = try(each.value.endpoints, null)", SUBNET)
    lines = Project(tmp_path, SUBNETS + code + reader, [endpoints(SQL, [], '["a"]')]).adopt()
    assert lines[1:] == [
        '+service_endpoints = each.key == "a" ? ["Microsoft.Sql"] : try(each.value.endpoints, null)'
    ]


def test_the_definition_is_edited_where_nothing_breaks(tmp_path):
    code = resource("for_each = local.all\nservice_endpoints = try(each.value.endpoints, null)", SUBNET)
    lines = Project(tmp_path, SUBNETS + code, [endpoints(SQL, [], '["a"]')]).adopt()
    assert 'a = { cidr = "x", endpoints = ["Microsoft.Sql"] }' in lines[1]


def test_a_key_of_a_map(tmp_path):
    code = """
locals {
  tags  = { env = "a" }
  pair  = zipmap(keys(local.tags), ["only"])
}
""" + resource("tags = local.tags")
    lines = Project(tmp_path, code, [tags({"env": "a", "team": "b"}, {"env": "a"}, GROUP)]).adopt()
    assert lines[1:] == ['+tags = merge(local.tags, { team = "b" })']


def test_an_item_of_a_list(tmp_path):
    code = 'locals {\n  all  = ["Microsoft.Web"]\n  only = one(local.all)\n}\n'
    code += resource("service_endpoints = local.all", SUBNET)
    lines = Project(tmp_path, code, [endpoints([*SQL, "Microsoft.Web"], ["Microsoft.Web"])]).adopt()
    assert lines[1:] == ['+service_endpoints = concat(local.all, ["Microsoft.Sql"])']
