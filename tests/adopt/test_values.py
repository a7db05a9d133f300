"""Arguments, keys and list items, wherever they are defined."""

import pytest

from tests.adopt.support import GROUP, Project, resource, tags, text_update, update

OTHER = "azurerm_network_security_group.other"
SUBNET = "azurerm_subnet.main"
NETWORK = "azurerm_virtual_network.main"
VAULT = "azurerm_key_vault.main"
ENV = tags({"env": "b"}, {"env": "a"})
USES_VARIABLE = resource("tags = { env = var.env }")


def endpoints(live, planned, address=SUBNET):
    return update({"service_endpoints": live}, {"service_endpoints": planned}, address)


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (resource('tags = { env = "a" }'), 'tags = { env = "b" }'),
        (resource("tags = { env = local.env }") + 'locals {\n  env = "a"\n}\n', 'env = "b"'),
        (USES_VARIABLE + 'variable "env" {\n  default = "a"\n}\n', 'default = "b"'),
        ({"main.tf": USES_VARIABLE + 'variable "env" {}\n', "terraform.tfvars": 'env = "a"\n'}, 'env = "b"'),
    ],
)
def test_a_value_changes_where_it_is_defined(tmp_path, files, line):
    assert Project(tmp_path, files, [ENV]).adopt() == ["-" + line.replace('"b"', '"a"'), "+" + line]


def test_only_the_call_that_drifted_changes(tmp_path):
    calls = "".join(f'module "{name}" {{\n  source = "./m"\n  env    = "a"\n}}\n' for name in "xy")
    files = {"main.tf": calls, "m/main.tf": USES_VARIABLE + 'variable "env" {}\n'}
    project = Project(tmp_path, files, [tags({"env": "b"}, {"env": "a"}, f"module.y.{GROUP}")])
    project.adopt()
    assert project.text() == '"b"'.join(calls.rsplit('"a"', 1))


def test_one_key_of_a_for_each(tmp_path):
    code = resource('for_each = { x = "a", y = "a" }\ntags     = { env = each.value }')
    project = Project(tmp_path, code, [tags({"env": "b"}, {"env": "a"}, f'{GROUP}["y"]')])
    assert project.adopt()[1] == '+for_each = { x = "a", y = "b" }'


def test_keys_are_added_changed_and_removed(tmp_path):
    code = resource('tags = {\n  env  = "a"\n  gone = "x"\n}')
    plan = [tags({"env": "b", "cost center": "1", "new": "2"}, {"env": "a", "gone": "x"})]
    lines = Project(tmp_path, code, plan).adopt()
    assert sorted(lines) == ['+"cost center" = "1"', '+env = "b"', '+new = "2"', '-env = "a"', '-gone = "x"']


def test_a_missing_map_is_made_once_for_all_its_keys(tmp_path):
    project = Project(tmp_path, resource('name = "n"'), [tags({"a": "1", "b": "2"}, None)])
    assert project.adopt() == ["+tags = {", '+a = "1"', '+b = "2"', "+}"]


def test_a_key_goes_into_the_resources_own_part_of_a_merge(tmp_path):
    code = resource('tags = merge(local.tags, { own = "1" })') + resource("tags = local.tags", OTHER)
    code += 'locals {\n  tags = { env = "a" }\n}\n'
    plan = [tags({"env": "a", "own": "1", "new": "2"}, {"env": "a", "own": "1"})]
    assert Project(tmp_path, code, plan).adopt()[1] == '+tags = merge(local.tags, { own = "1", new = "2" })'


def test_a_key_that_is_not_live_goes_though_its_value_is_a_reference(tmp_path):
    code = resource('tags = {\n  env = local.env\n  own = "1"\n}') + 'locals {\n  env = "a"\n}\n'
    assert Project(tmp_path, code, [tags({"own": "1"}, {"own": "1", "env": "a"})]).adopt() == [
        "-env = local.env"
    ]


def test_a_set_keeps_its_order(tmp_path):
    code = resource('service_endpoints = ["Z", "M", "A"]', SUBNET)
    lines = Project(tmp_path, code, [endpoints(["A", "B", "Z"], ["A", "M", "Z"])]).adopt()
    assert lines[1] == '+service_endpoints = ["Z", "A", "B"]'


def test_a_list_takes_the_live_order(tmp_path):
    plan = [update({"dns_servers": ["0", "1"]}, {"dns_servers": ["1"]}, NETWORK)]
    assert (
        Project(tmp_path, resource('dns_servers = ["1"]', NETWORK), plan).adopt()[1]
        == '+dns_servers = ["0", "1"]'
    )


def test_a_list_of_references_gains_an_item_and_keeps_them(tmp_path):
    code = resource("service_endpoint_policy_ids = [azurerm_x.main.id]", SUBNET) + resource(
        "", "azurerm_x.main"
    )
    plan = [
        update({"service_endpoint_policy_ids": ["/a", "/x"]}, {"service_endpoint_policy_ids": ["/x"]}, SUBNET)
    ]
    assert (
        Project(tmp_path, code, plan).adopt()[1] == '+service_endpoint_policy_ids = [azurerm_x.main.id, "/a"]'
    )


WINDOW = """
~ dns_servers = [
      # (1 unchanged element hidden)
      "2",
    - "new",
      "3",
      # (1 unchanged element hidden)
  ]
"""


def test_the_window_that_plan_text_shows_of_a_list_is_found_in_the_code(tmp_path):
    code = resource('dns_servers = ["1", "2", "3", "4"]', NETWORK)
    lines = Project(tmp_path, code, text_update(WINDOW, NETWORK)).adopt()
    assert lines[1] == '+dns_servers = ["1", "2", "new", "3", "4"]'


def test_a_window_that_fits_twice_is_no_guess(tmp_path):
    code = resource('dns_servers = ["2", "3", "2", "3"]', NETWORK)
    assert "hides a part of the list" in Project(tmp_path, code, text_update(WINDOW, NETWORK)).refusal()


def test_an_argument_that_is_not_live_is_removed(tmp_path):
    plan = [update({"edge_zone": ""}, {"edge_zone": "x"}, NETWORK)]
    assert Project(tmp_path, resource('name = "n"\nedge_zone = "x"', NETWORK), plan).adopt() == [
        '-edge_zone = "x"'
    ]


def test_a_required_argument_stays(tmp_path):
    plan = [update({"sku_name": None}, {"sku_name": "standard"}, VAULT)]
    assert (
        "the provider requires it"
        in Project(tmp_path, resource('sku_name = "standard"', VAULT), plan).refusal()
    )


def test_the_input_of_a_registry_module(tmp_path):
    code = """
        module "network" {
          source       = "Azure/subnets/azurerm"
          version      = "1.0.0"
          subnets = {
            a = { address_prefixes = ["10.0.0.0/24"] }
          }
        }
    """
    project = Project(
        tmp_path, code, [endpoints(["Microsoft.Sql"], [], 'module.network.azurerm_subnet.subnet["a"]')]
    )
    assert 'service_endpoints = ["Microsoft.Sql"]' in project.adopt()[1]


SHARED = (
    resource("tags = local.tags")
    + resource("tags = local.tags", OTHER)
    + 'locals {\n  tags = { env = "a" }\n}\n'
)


def test_two_that_drifted_alike_share_one_edit(tmp_path):
    plan = [tags({"env": "b", "new": "1"}, {"env": "a"}, address) for address in (GROUP, OTHER)]
    project = Project(tmp_path, SHARED, plan)
    assert {status for status, _, _ in project.account("adopt")} == {"removed"}
    assert project.adopt() == ['-tags = { env = "a" }', '+tags = { env = "b", new = "1" }']


@pytest.mark.parametrize("other", [[], [tags({"env": "c"}, {"env": "a"}, OTHER)]])
def test_a_shared_definition_stays_unless_all_drifted_alike(tmp_path, other):
    assert f"also used by tags of {OTHER}" in Project(tmp_path, SHARED, [ENV, *other]).refusal()


def test_an_instance_that_did_not_drift_keeps_its_block(tmp_path):
    project = Project(tmp_path, resource("count = 2"), [tags({"new": "1"}, None, f"{GROUP}[0]")])
    assert f"also used for {GROUP}[1]" in project.refusal()


def test_a_value_that_feeds_two_keys_stays_if_one_drifted(tmp_path):
    code = resource("tags = { env = local.env, stage = local.env }") + 'locals {\n  env = "a"\n}\n'
    plan = [tags({"env": "b", "stage": "a"}, {"env": "a", "stage": "a"})]
    assert "also used by" in Project(tmp_path, code, plan).refusal()


def test_a_plan_speaks_for_one_run_only(tmp_path):
    files = {
        "main.tf": resource('name = var.name\ntags = { env = "a" }') + 'variable "name" {}\n',
        "dev.tfvars": 'name = "dev"\n',
        "prod.tfvars": 'name = "prod"\n',
    }
    assert "--var-file" in Project(tmp_path, files, [ENV]).refusal()


def test_the_var_file_of_the_plans_run_changes(tmp_path):
    files = {
        "main.tf": resource("name = var.name\ntags = { env = var.env }")
        + 'variable "name" {}\nvariable "env" {}\n',
        **{f"{name}.tfvars": f'name = "{name}"\nenv  = "a"\n' for name in ("dev", "prod")},
    }
    live, planned = ({"name": "prod", "tags": {"env": env}} for env in "ba")
    project = Project(tmp_path, files, [update(live, planned)])
    project.adopt()
    assert ('"a"' in project.text("dev.tfvars"), '"b"' in project.text("prod.tfvars")) == (True, True)


def test_an_output_that_shows_the_resource_is_no_obstacle(tmp_path):
    code = resource('tags = { env = "a" }') + f'output "tags" {{\n  value = {GROUP}.tags\n}}\n'
    assert Project(tmp_path, code, [ENV]).adopt()[1] == '+tags = { env = "b" }'


def test_a_resource_that_copies_the_unset_argument_is_one(tmp_path):
    code = resource('name = "n"') + resource(f"tags = {GROUP}.tags", OTHER)
    result = Project(tmp_path, code, [tags({"new": "1"}, None)]).run("adopt")
    assert result.text == ""
    assert "Held back" in result.stderr and f"tags of {OTHER}" in result.stderr


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('lower("A")', "computed"),
        ('"${local.empty}a"', "computed"),
        (f"{OTHER}.name", f"also used by name of {OTHER}"),
        (f"{OTHER}.id", "unknown"),
        ("var.secret", "sensitive"),
    ],
)
def test_an_expression_is_never_replaced_by_a_literal(tmp_path, expression, reason):
    code = resource(f"tags = {{ env = {expression} }}") + resource('name = "a"', OTHER)
    code += 'locals {\n  empty = ""\n}\nvariable "secret" {\n  default = "a"\n  sensitive = true\n}\n'
    assert reason in Project(tmp_path, code, [ENV]).refusal()


def test_noise_is_not_worth_an_edit(tmp_path):
    plan = [update({"purge_protection_enabled": False}, {"purge_protection_enabled": None}, VAULT)]
    assert "not set" in Project(tmp_path, resource('name = "n"', VAULT), plan).refusal()


def test_a_read_only_attribute_is_never_written(tmp_path):
    plan = [update({"guid": "1"}, {"guid": "2"}, NETWORK)]
    assert (
        "no value that could be adopted" in Project(tmp_path, resource('name = "n"', NETWORK), plan).refusal()
    )


def test_what_only_a_replacement_resets_is_not_written(tmp_path):
    live, planned = {"location": "b", "flow_timeout_in_minutes": 4}, {"location": "a"}
    plan = [update(live, planned, NETWORK, actions=("delete", "create"), replace_paths=[["location"]])]
    assert Project(tmp_path, resource('location = "a"', NETWORK), plan).adopt() == [
        '-location = "a"',
        '+location = "b"',
    ]


def test_code_that_has_moved_on_since_the_plan_is_left(tmp_path):
    project = Project(tmp_path, resource('tags = { env = "c" }'), [ENV])
    assert project.account("adopt") == [("outdated", GROUP, 'tags["env"]')]
    assert project.adopt() == []


def test_a_value_that_is_tested_against_null_elsewhere_does_not_become_null(tmp_path):
    code = resource("edge_zone = var.zone", NETWORK) + 'variable "zone" {}\n'
    plan = [update({"edge_zone": ""}, {"edge_zone": "x"}, NETWORK)]
    files = {"main.tf": code, "terraform.tfvars": 'zone = "x"\n'}
    assert Project(tmp_path / "a", files, plan).adopt() == ['-zone = "x"', "+zone = null"]
    files["other.tf"] = resource("count = var.zone == null ? 0 : 1")
    assert f"also used by count of {GROUP}" in Project(tmp_path / "b", files, plan).refusal()


def test_a_key_is_not_added_to_a_part_of_a_merge_that_others_use(tmp_path):
    code = resource("tags = merge(local.a, local.b)") + resource("tags = merge(local.a, local.b)", OTHER)
    code += 'locals {\n  a = { a = "1" }\n  b = {}\n}\n'
    plan = [tags({"a": "1", "new": "2"}, {"a": "1"})]
    assert f"also used by tags of {OTHER}" in Project(tmp_path, code, plan).refusal()


def test_a_key_goes_into_the_call_that_leaves_a_merged_input_unset(tmp_path):
    calls = "".join(f'module "{name}" {{\n  source = "./m"\n}}\n' for name in "xy")
    module = resource('tags = merge({ a = "1" }, var.tags)') + 'variable "tags" {\n  default = {}\n}\n'
    plan = [tags({"a": "1", "b": "2", "c": "3"}, {"a": "1"}, f"module.y.{GROUP}")]
    project = Project(tmp_path, {"main.tf": calls, "m/main.tf": module}, plan)
    assert project.adopt() == ["+tags = {", '+b = "2"', '+c = "3"', "+}"]
    assert project.text().index("tags") > project.text().index('"y"')


def test_a_list_that_is_put_together_changes_in_its_parts(tmp_path):
    code = (
        resource('service_endpoints = concat(local.base, ["B"])', SUBNET)
        + 'locals {\n  base = ["A", "X"]\n}\n'
    )
    plan = [endpoints(["A", "B", "C"], ["A", "B", "X"])]
    assert [line for line in Project(tmp_path / "a", code, plan).adopt() if line[0] == "+"] == [
        '+service_endpoints = concat(local.base, ["B", "C"])',
        '+base = ["A"]',
    ]
    shared = code + resource("service_endpoints = local.base", "azurerm_subnet.other")
    assert "also used by" in Project(tmp_path / "b", shared, plan).refusal()


@pytest.mark.parametrize(
    ("files", "address"),
    [
        (resource('for_each = var.keys\ntags = { env = "a" }') + 'variable "keys" {}\n', f'{GROUP}["x"]'),
        (
            {
                "main.tf": 'variable "keys" {}\nmodule "m" {\n  source = "./m"\n  for_each = var.keys\n}\n',
                "m/main.tf": resource('tags = { env = "a" }'),
            },
            f'module.m["x"].{GROUP}',
        ),
    ],
)
def test_instances_that_the_files_do_not_show_may_not_have_drifted(tmp_path, files, address):
    project = Project(tmp_path, files, [tags({"env": "b"}, {"env": "a"}, address)])
    assert "do not show every instance of" in project.refusal()
    assert "every instance of" in project.run("adopt", "--ignore-changes").stderr


def prefixes(items, live):
    code = resource(f"address_prefixes = [{items}]", SUBNET) + 'locals {\n  a = "a"\n}\n'
    return code, [update({"address_prefixes": live}, {"address_prefixes": ["a", "z"]}, SUBNET)]


def test_an_item_that_is_a_reference_changes_where_it_is_defined(tmp_path):
    assert Project(tmp_path, *prefixes('local.a, "z"', ["b", "z"])).adopt() == ['-a = "a"', '+a = "b"']


@pytest.mark.parametrize(
    ("items", "live", "reason"),
    [('"z", lower("A")', ["z", "b"], "computed"), ('local.a, "z"', ["b", "c"], "would replace references")],
)
def test_an_item_that_is_an_expression_is_not_swapped_for_a_literal(tmp_path, items, live, reason):
    assert reason in Project(tmp_path, *prefixes(items, live)).refusal()


VALIDATED = """
variable "endpoints" {
  default = ["A"]
  validation {
    condition     = %s
    error_message = "No."
  }
}
"""


@pytest.mark.parametrize("use", ["var.endpoints", "distinct(concat(var.endpoints))"])
@pytest.mark.parametrize(
    ("live", "condition", "accepted"),
    [
        (["A", "B", "C"], "length(var.endpoints) <= 2", False),
        (["B"], 'contains(var.endpoints, "A")', False),
        (["B"], "length(var.endpoints) == 1", True),
    ],
)
def test_a_validation_judges_all_the_edits_of_a_list_together(tmp_path, use, live, condition, accepted):
    code = resource(f"service_endpoints = {use}", SUBNET) + VALIDATED % condition
    project = Project(tmp_path, code, [endpoints(live, ["A"])])
    if accepted:
        assert project.adopt() == ['-default = ["A"]', '+default = ["B"]']
    else:
        assert "would reject the new value" in project.refusal()
