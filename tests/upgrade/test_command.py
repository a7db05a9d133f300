import pytest

from codemod.edit import WriteError
from codemod.engine import write_groups
from tests.upgrade.support import ADDRESS, NIC, RETIRED, lock, root
from tests.verify.conftest import terraform

__all__ = ["terraform"]


def test_exit_codes(estate):
    def codes():
        return [estate.repo.run("upgrade", "--to", "4", *more).exit_code for more in ((), ("--write",), ())]

    estate.write(a=root("~> 3.0") + NIC)
    assert codes() == [1, 0, 0]
    estate.write(a=root("~> 2.0"))
    assert codes() == [0, 0, 0]
    assert estate.repo.run("upgrade", "--to", "4", "--strict").exit_code == 1


@pytest.mark.parametrize(("words", "cause"), [((), "--to"), (("--to", "3"), "Use --to 4 or --to 5.")])
def test_the_target_must_be_a_known_one(estate, words, cause):
    result = estate.repo.run("upgrade", *words)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_the_markdown_is_a_checklist_in_which_names_stay_text(estate):
    estate.write(**{"@a": root("~> 3.0") + RETIRED})
    text = estate.repo.run("upgrade", "--to", "4", "--output-format", "markdown").text
    assert "### `@a`: stays on azurerm 3, and is blocked from moving to 4" in text
    assert (
        "- [ ] azurerm 4 has no azurerm_mysql_server. Change it by hand.\n  - `azurerm_mysql_server.x` at"
        in text
    )


def test_a_root_whose_files_cannot_be_written_is_not_called_upgraded(estate, monkeypatch):
    def fail(changes):
        raise WriteError(next(iter(changes))[0], "the disk is full")

    monkeypatch.setattr(write_groups, "write_files", fail)
    estate.write(a=root("~> 3.0") + NIC)
    result = estate.repo.run("upgrade", "--to", "4", "--write")
    assert (result.exit_code, "1 root: 1 blocked." in result.stderr) == (2, True)


def test_verify_installs_the_new_provider_elsewhere_and_rolls_back_what_it_rejects(estate, terraform):
    estate.write(a=root("~> 3.0") + NIC, b=root("~> 3.0") + NIC)
    estate.repo.write({"a/.terraform.lock.hcl": lock("3.62.1")})
    terraform.answer(
        {"command": "init", "append_to": ".terraform.lock.hcl"},
        {
            "command": "validate",
            "folder": "b",
            "when": "~> 4.0",
            "errors": [{"summary": "Unsupported argument"}],
        },
    )
    result = estate.repo.run("upgrade", "--to", "4", "--write", "--verify")
    assert result.exit_code == 2
    assert "a: validate passed" in result.stderr
    assert "in b, it adds an error (Unsupported argument)" in result.stderr
    assert ("~> 4.0" in estate.code("a"), estate.code("b")) == (True, root("~> 3.0") + NIC)
    assert all(
        "-upgrade" in c["arguments"] and "TF_DATA_DIR" in c["environment"] for c in terraform.calls("init")
    )
    assert estate.read("a/.terraform.lock.hcl") == lock("3.62.1")
    assert not (estate.repo.root / "b" / ".terraform.lock.hcl").exists()


def test_verify_rolls_back_an_upgrade_that_would_replace(estate, terraform):
    estate.write(a=root("~> 3.0") + NIC)
    terraform.answer({"command": "plan", "when": "~> 4.0", "actions": {"ip": ["delete", "create"]}})
    result = estate.repo.run("upgrade", "--to", "4", "--write", "--verify=plan")
    assert "makes the plan replace x_y.ip" in result.stderr
    assert estate.code("a") == root("~> 3.0") + NIC


@pytest.mark.parametrize("options", [(), ("--output-format", "markdown")])
def test_what_many_roots_share_is_said_once_but_a_blocker_under_each(estate, options):
    estate.write(
        **dict.fromkeys("abc", root("~> 3.0") + ADDRESS), **dict.fromkeys("xyz", root("~> 3.0") + RETIRED)
    )
    result = estate.repo.run("upgrade", "--to", "4", *options)
    own, common = (result.text if options else result.stderr).split("For several roots")
    assert (own.count("has no azurerm_mysql_server"), own.count("Basic is kept")) == (3, 0)
    assert common.count("Basic is kept") == 1
    assert all(f"{name}/main.tf" in common for name in "abc")
