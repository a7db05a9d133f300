import pytest

from codemod.upgrade.constraints import Goal, raised
from tests.upgrade.support import ADDRESS, NIC, requiring, root

FOUR = Goal("azurerm", (4, 0, 0), (4, 74, 0))
FIVE = Goal("azurerm", (5, 1, 0), (5, 2, 0))


@pytest.mark.parametrize(
    ("old", "four", "five"),
    [
        ("3.62.1", "4.74.0", "5.2.0"),
        ("= 3.62.1", "= 4.74.0", "= 5.2.0"),
        ("=v3.0", "=v4.74", "=v5.2"),
        ("~> 3", "~> 4", "~> 5.1"),
        ("~>3.62", "~>4.0", "~>5.1"),
        ("~> 3.62.0", "~> 4.74.0", "~> 5.2.0"),
        (">= 3.0.0", ">= 4.0.0", ">= 5.1.0"),
        ("> 3.1", ">= 4.0", ">= 5.1"),
        (">=3.11,<4", ">=4.0,<5", ">=5.1,<6"),
        (">= 3.30.0, <= 3.97.1", ">= 4.0.0, <= 4.74.0", ">= 5.1.0, <= 5.2.0"),
        ("< 4.0", ">= 4.0, < 5.0", ">= 5.1, < 6.0"),
        (">= 3.0, < 7.0", ">= 4.0, < 7.0", ">= 5.1, < 7.0"),
        ("~>3.0, != 3.40.0, != 4.3.0", "~>4.0, != 4.3.0", "~>5.1"),
        ("!= 3.40.0", ">= 4.0.0", ">= 5.1.0"),
        ("~> 4.20", "~> 4.20", "~> 5.1"),
        ("latest", None, None),
    ],
)
def test_a_constraint_keeps_its_style(old, four, five):
    assert (raised(old, FOUR), raised(old, FIVE)) == (four, five)


def test_a_constraint_in_json_blocks(estate):
    estate.write(a=root(None) + NIC)
    constraint = '{"terraform": {"required_providers": {"azurerm": {"version": "~> 3.0"}}}}'
    estate.repo.write({"a/versions.tf.json": constraint})
    assert estate.upgrade() == {"a": "blocked"}
    assert "JSON configuration is never edited" in estate.todos("blocker")
    assert NIC in estate.code("a")


def test_a_shared_range_stays_for_a_root_on_an_early_release_of_the_new_major(estate):
    estate.write(a=root("~> 4.0", "m"), b=root("5.0.0", "m"), m=requiring(">= 3.0"))
    assert estate.upgrade(to="5") == {"a": "upgraded", "b": "current"}
    assert estate.code("m") == requiring(">= 3.0")


def test_constraints_without_a_release_in_common_block(estate):
    estate.write(a=root("3.62.1", "m"), m=requiring("4.80.0"))
    assert estate.upgrade() == {"a": "blocked"}
    assert '"4.74.0", "4.80.0"' in estate.todos("blocker")


def test_a_generated_constraint_that_is_computed_blocks(estate):
    estate.write(a=NIC)
    contents = requiring('${get_env("AZURERM")}')
    unit = f'generate "v" {{\n  path = "v.tf"\n  contents = <<EOF\n{contents}EOF\n}}\n'
    estate.repo.write({"a/terragrunt.hcl": unit})
    assert estate.upgrade() == {"a": "blocked"}
    assert "v.tf is computed" in estate.todos("blocker")


def unit(constraint):
    generate = f'generate "v" {{\n  path = "v.tf"\n  contents = <<EOF\n{requiring(constraint)}EOF\n}}\n'
    return 'terraform {\n  source = "../m"\n}\n' + generate


def test_a_constraint_of_one_unit_holds_no_other(estate):
    estate.write(m=ADDRESS)
    estate.repo.write({"a/terragrunt.hcl": unit("~> 3.0"), "b/terragrunt.hcl": unit("~> 3.0")})
    assert estate.upgrade("--exclude", "b/terragrunt.hcl")["a"] == "upgraded"
    assert (estate.read("a/terragrunt.hcl"), estate.read("b/terragrunt.hcl")) == (
        unit("~> 4.0"),
        unit("~> 3.0"),
    )


def test_an_include_that_does_not_parse_may_hold_a_constraint_and_blocks(estate):
    estate.write(a=NIC)
    include = 'include {\n  path = find_in_parent_folders("root.hcl")\n}\n'
    estate.repo.write({"a/terragrunt.hcl": include, "root.hcl": 'generate "v" {'})
    assert estate.upgrade() == {"a": "blocked"}
    assert estate.code("a") == NIC


def test_a_generated_constraint_from_a_file_blocks(estate):
    estate.write(a=NIC)
    unit = 'generate "v" {\n  path = "v.tf"\n  contents = file("${get_terragrunt_dir()}/../v.tmpl")\n}\n'
    estate.repo.write({"a/terragrunt.hcl": unit, "v.tmpl": requiring("~> 3.0")})
    assert estate.upgrade() == {"a": "blocked"}
    assert estate.code("a") == NIC
