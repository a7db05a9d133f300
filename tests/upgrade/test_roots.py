"""Where a root starts, and which roots move."""

import pytest

from tests.upgrade.support import ADDRESS, CACHE, NIC, PLAN, RETIRED, RULE, lock, requiring, root


def test_both_hops_are_made(estate):
    estate.write(a=root("~> 3.0") + NIC + ADDRESS + RULE)
    assert estate.upgrade(to="5") == {"a": "upgraded"}
    assert all(new in estate.code("a") for new in ("~> 5.1", "ip_forwarding_enabled", "Basic", "ip_enabled"))


@pytest.mark.parametrize(
    ("constraint", "locked"),
    [("~> 4.0", None), (">= 3.0", "4.20.0"), ("~> 5.1", None), (">= 3.0, < 5.0", None)],
)
def test_code_on_the_target_is_left_alone(estate, constraint, locked):
    estate.write(a=root(constraint) + ADDRESS)
    estate.repo.write({"a/.terraform.lock.hcl": lock(locked)} if locked else {})
    assert estate.upgrade() == {"a": "current"}
    assert estate.code("a") == root(constraint) + ADDRESS


def test_a_module_without_a_constraint_is_taken_to_be_one_major_behind(estate):
    estate.write(a=ADDRESS + RULE)
    assert estate.upgrade(to="5") == {"a": "upgraded"}
    assert "Basic" not in estate.code("a")
    assert "taken to be on azurerm 4" in estate.todos("review")


def test_a_name_that_goes_only_in_5_does_not_put_such_a_module_on_4(estate):
    estate.write(a=ADDRESS + RULE)
    assert estate.upgrade() == {"a": "upgraded"}
    assert "Basic" in estate.code("a")


def test_old_names_tell_the_major_of_a_module_without_a_constraint(estate):
    estate.write(a=ADDRESS + NIC)
    assert estate.upgrade(to="5") == {"a": "upgraded"}
    assert "Basic" in estate.code("a")


def test_a_constraint_that_a_bot_has_raised_leaves_the_lock_file_to_tell(estate):
    estate.write(a=root("~> 4.0") + NIC + ADDRESS)
    estate.repo.write({"a/.terraform.lock.hcl": lock("3.117.1")})
    assert estate.upgrade() == {"a": "upgraded"}
    assert "Basic" in estate.code("a")
    assert estate.read("a/.terraform.lock.hcl") == lock("3.117.1")


def test_without_a_lock_file_such_a_root_gets_its_renames_and_no_guessed_default(estate):
    estate.write(a=root("~> 4.0") + NIC, b=root("~> 4.0") + NIC + ADDRESS)
    assert estate.upgrade() == {"a": "upgraded", "b": "blocked"}
    assert "ip_forwarding_enabled" in estate.code("a")
    assert "Basic" not in estate.code("b")


def test_a_root_on_2_is_told_what_to_do(estate):
    estate.write(a=root("~> 2.90") + NIC)
    assert estate.upgrade() == {"a": "blocked"}
    assert "Take it to 3.x" in estate.todos("blocker")
    assert estate.code("a") == root("~> 2.90") + NIC


def test_a_blocked_root_gets_only_what_its_releases_accept(estate):
    estate.write(a=root("~> 3.60") + NIC + CACHE + RETIRED, b=root("~> 3.40") + CACHE + RETIRED)
    assert estate.upgrade() == {"a": "blocked", "b": "blocked"}
    assert estate.code("a").startswith(root("~> 3.60") + NIC)
    assert "non_ssl_port_enabled" in estate.code("a")
    assert CACHE in estate.code("b")


def test_unsafe_fixes_raise_the_version_regardless(estate):
    estate.write(a=root("~> 3.60") + NIC + RETIRED)
    assert estate.upgrade("--unsafe-fixes") == {"a": "upgraded"}
    assert "~> 4.0" in estate.code("a")
    assert "has no azurerm_mysql_server" in estate.todos("blocker")


def test_unsafe_fixes_in_the_settings_do_not(estate):
    estate.write(a=root("~> 3.60") + RETIRED)
    estate.repo.write({"tfmend.toml": "unsafe-fixes = true\n"})
    assert estate.upgrade() == {"a": "blocked"}


def test_roots_that_share_an_edit_stay_together_however_indirectly(estate):
    estate.write(
        a=root("~> 3.0", "m") + RETIRED, b=root("~> 3.0", "m", "n"), c=root("~> 3.0", "n"), m=NIC, n=NIC
    )
    assert estate.upgrade() == {"a": "blocked", "b": "blocked", "c": "blocked"}
    assert (estate.code("m"), estate.code("n"), estate.code("c")) == (NIC, NIC, root("~> 3.0", "n"))
    assert "c has to move together with b" in estate.todos("blocker")
    assert len(estate.report["upgrade"]) == 1


def test_shared_code_that_both_majors_accept_ties_nobody(estate):
    estate.write(
        a=root("~> 3.0", "m") + RETIRED, b=root("~> 3.0", "m") + NIC, m=requiring(">= 3.0") + ADDRESS
    )
    assert estate.upgrade() == {"a": "blocked", "b": "upgraded"}
    assert estate.code("m").startswith(requiring(">= 3.0"))
    assert "Basic" in estate.code("m")


def test_a_shared_constraint_ties_roots(estate):
    estate.write(a=root(None, "m") + RETIRED, b=root(None, "m"), m=requiring("~> 3.0"))
    assert estate.upgrade() == {"a": "blocked", "b": "blocked"}


def test_a_linked_file_ties_roots(estate):
    estate.write(a=RETIRED, b=ADDRESS)
    estate.repo.write({"a/versions.tf": root("~> 3.0")})
    estate.link("b/versions.tf", "../a/versions.tf")
    assert estate.upgrade() == {"a": "blocked", "b": "blocked"}
    estate.write(a=NIC)
    assert estate.upgrade() == {"a": "upgraded", "b": "upgraded"}
    assert estate.read("b/versions.tf") == root("~> 4.0")


def test_a_caller_outside_path_holds_its_module(estate):
    estate.write(a=root("~> 3.0", "m"), b=root("~> 3.0", "m"), m=NIC)
    assert estate.upgrade("a", "m") == {"a": "blocked", "b": "blocked"}
    assert estate.code("m") == NIC
    assert "outside PATH" in estate.todos("blocker")


def test_a_caller_that_is_not_followed_holds_a_module_that_needs_the_bump(estate):
    estate.write(m=NIC)
    estate.repo.write({"live/terragrunt.hcl": 'terraform {\n  source = "${get_env("BASE")}/m"\n}\n'})
    assert estate.upgrade() == {"m": "blocked"}
    assert "live/terragrunt.hcl:" in estate.todos("blocker")
    assert estate.code("m") == NIC


def test_a_module_outside_path_holds_its_caller(estate):
    estate.write(a=root("~> 3.0", "m"), m=NIC)
    assert estate.upgrade("a") == {"a": "blocked"}


def test_no_default_is_stated_for_a_root_that_is_on_the_target(estate):
    estate.write(a=root("~> 3.0", "m"), b=root("~> 4.0", "m"), m=ADDRESS)
    assert estate.upgrade() == {"a": "blocked", "b": "current"}
    assert estate.code("m") == ADDRESS
    assert "b runs this code on azurerm 4 already" in estate.todos("blocker")


def test_a_root_stops_at_the_hop_that_takes_two_steps(estate):
    estate.write(a=root("~> 3.0") + NIC + RULE + PLAN)
    assert estate.upgrade(to="5") == {"a": "apply-first"}
    assert all(text in estate.code("a") for text in ("~> 4.0", "ip_forwarding_enabled", RULE, "tags"))


def test_the_first_of_two_steps_waits_for_a_root_that_is_a_major_behind(estate):
    estate.write(a=root("~> 3.0", "m") + RETIRED, b=root("~> 4.0", "m"), m=PLAN)
    assert estate.upgrade(to="5") == {"a": "blocked", "b": "blocked"}
    assert estate.code("m") == PLAN
    assert "is not on 4.x yet" in estate.todos("blocker")


def test_a_file_that_does_not_parse_holds_its_roots(estate):
    estate.write(a=root("~> 3.0", "m") + NIC, m="resource {{")
    assert estate.upgrade() == {"a": "blocked"}
    assert [error["path"] for error in estate.report["errors"]] == ["m/main.tf"]


def test_a_comment_keeps_a_default_out_but_waves_no_invalid_code_through(estate):
    comment = "# tfmend: ignore[upgrade]\n"
    estate.write(a=root("~> 3.0") + comment + ADDRESS, b=root("~> 3.0") + comment + NIC)
    assert estate.upgrade() == {"a": "upgraded", "b": "blocked"}
    assert ADDRESS in estate.code("a")


def test_an_ignore_of_all_rules_lets_no_new_default_in(estate):
    estate.write(a=root("~> 3.0") + "# tfmend: ignore\n" + ADDRESS)
    assert estate.upgrade() == {"a": "blocked"}
    assert ADDRESS in estate.code("a")
