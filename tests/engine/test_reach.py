"""What is reported and what may be written: PATH, exclusions, symlinks and broken modules."""

import json

import pytest

from codemod.edit import SetAttribute
from codemod.engine import Finding, Fix, Safety
from tests.support.toy_rules import BARE, GROWN, SMALL, VM, Toy

CALL = 'module "m" {\n  source = "../disk"\n}\n'
BROKEN = "locals {\n  a = = 1\n}\n"


def assert_withheld(repo, reason, *arguments, exit_code=0):
    before = {path: path.read_bytes() for path in repo.root.rglob("*.tf*")}
    result = repo.run("fix", "--output-format", "json", *arguments)
    findings = json.loads(result.stdout)["findings"]
    assert findings and all(each["fix"] is None and reason in each["message"] for each in findings)
    assert {path: path.read_bytes() for path in before} == before
    assert result.exit_code == exit_code


def test_findings_outside_path_are_not_reported(repo):
    repo.write({"app/main.tf": CALL + SMALL, "disk/main.tf": SMALL})
    assert [f["path"] for f in repo.report("app", command="fix")["findings"]] == ["app/main.tf"]
    assert repo.read("disk/main.tf") == SMALL


def test_a_fix_that_leaves_path_is_withheld_whole(repo):
    repo.write({"app/main.tf": CALL + VM, "disk/main.tf": BARE})
    assert_withheld(repo, "disk/main.tf, which is outside PATH", "app")


@pytest.mark.parametrize(
    ("files", "arguments", "reason"),
    [
        ({}, ["--exclude", "disk.tf"], "excluded"),
        ({}, ["--exclude", "disk.tf", "vm.tf"], "excluded"),
        ({"tfmend.toml": 'exclude = ["disk.tf"]'}, [], "excluded"),
        ({".gitignore": "disk.tf\n"}, [], "ignored by git"),
        ({".gitignore": "disk.tf\n"}, ["vm.tf"], "ignored by git"),
        ({"tfmend.toml": '[per-path-ignores]\n"disk.tf" = ["attach"]'}, [], "per-path-ignores"),
    ],
)
def test_a_file_that_was_left_out_is_not_written(repo, files, arguments, reason):
    repo.write({"vm.tf": VM, "disk.tf": BARE, **files})
    assert_withheld(repo, reason, *arguments)


def test_json_configuration_is_reported_and_never_edited(repo):
    repo.write({"main.tf.json": '{"resource": {"demo_disk": {"a": {"size": 1}}}}'})
    assert_withheld(repo, "JSON configuration")


@pytest.mark.parametrize("named", ["vm.tf", "disk.tf"])
def test_a_file_as_path_gets_the_findings_in_it_or_that_edit_it(repo, named):
    repo.write(
        {"vm.tf": VM, "disk.tf": BARE, "other.tf": VM.replace('"v"', '"w"').replace("demo_vm", "other")}
    )
    assert [f["rule"] for f in repo.report(named, command="fix")["findings"]] == ["attach"]
    assert "attached" in repo.read("vm.tf") and "shared" in repo.read("disk.tf")


def test_a_file_as_path_leaves_the_findings_of_its_neighbours(repo):
    repo.write({"a.tf": SMALL, "b.tf": SMALL.replace('"a"', '"b"')})
    repo.run("fix", "a.tf")
    assert (repo.read("a.tf"), "size = 1" in repo.read("b.tf")) == (GROWN, True)


def test_a_broken_module_is_left_and_the_others_are_fixed(repo):
    repo.write({"a/main.tf": SMALL, "a/broken.tf": BROKEN, "b/main.tf": SMALL})
    result = repo.run("fix")
    assert (result.exit_code, repo.read("a/main.tf"), repo.read("b/main.tf")) == (2, SMALL, GROWN)
    assert "error: a/broken.tf:2:7: " in result.stderr
    assert "    2 |   a = = 1\n      |       ^\n" in result.stderr


def test_a_broken_module_that_no_rule_reads_is_no_error(repo):
    repo.write({"a/broken.tf": BROKEN, "b/main.tf": SMALL})
    assert repo.run("fix").exit_code == 0


def test_a_broken_module_outside_path_is_only_noted(repo):
    repo.write({"app/main.tf": CALL + SMALL, "disk/main.tf": SMALL + BROKEN})
    result = repo.run("fix", "--exclude", "disk")
    assert (result.exit_code, repo.read("app/main.tf")) == (0, CALL + GROWN)
    assert "note: disk/main.tf:5:7" in result.stderr


def test_a_broken_neighbour_is_an_error_even_if_it_is_excluded(repo):
    repo.write({"main.tf": SMALL, "broken.tf": BROKEN})
    assert repo.run("check", "--exclude", "broken.tf").exit_code == 2


def test_a_module_is_checked_whole_before_a_fix_from_elsewhere_edits_it(repo):
    def judge(block, context):
        document = context.workspace.document(repo.root.resolve() / "disk" / "main.tf")
        yield Finding(block, "m", Fix((SetAttribute(document, "n", "2"),), Safety.SAFE, "e"))

    repo.install(Toy("far", judge))
    repo.write({"app/main.tf": CALL + BARE, "disk/main.tf": "", "disk/broken.tf": BROKEN})
    assert_withheld(repo, "cannot be read", exit_code=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SMALL.encode("utf-16"), "UTF-16"),
        (SMALL.encode("utf-16-le"), "UTF-16"),
        (f"<<<<<<< ours\n{SMALL}=======\n>>>>>>> theirs\n", "conflict"),
    ],
    ids=["utf-16", "utf-16 without a mark", "conflict"],
)
def test_a_file_that_is_not_hcl_is_named_for_what_it_is(repo, content, cause):
    repo.write({"main.tf": content})
    (error,) = repo.report()["errors"]
    assert error["path"] == "main.tf" and cause in error["message"]


def test_a_dangling_link_gets_one_error(repo):
    repo.write({"main.tf": SMALL})
    repo.link("gone.tf", "nowhere")
    assert [error["path"] for error in repo.report()["errors"]] == ["gone.tf"]


def test_a_shared_file_is_reported_and_edited_once_under_its_real_name(repo):
    repo.write({"shared/disk.tf": SMALL})
    for name in "ab":
        repo.link(f"{name}/disk.tf", "../shared/disk.tf")
    assert repo.run("diff").text.count("+++ b/shared/disk.tf") == 1
    (finding,) = repo.report(command="fix")["findings"]
    assert (finding["path"], finding["roots"]) == ("shared/disk.tf", ["a", "b", "shared"])
    assert repo.read("shared/disk.tf") == GROWN and (repo.root / "a/disk.tf").is_symlink()


def test_a_shared_file_is_not_edited_for_one_of_its_modules(repo):
    def judge(block, context):
        if block.module.mentions("demo_vm") and not block.attribute("shared"):
            yield Finding(block, "m", Fix((SetAttribute(block.site, "shared", "true"),), Safety.SAFE, "e"))

    repo.install(Toy("with-vm", judge))
    repo.write({"a/disk.tf": BARE, "a/vm.tf": VM})
    repo.link("b/disk.tf", "../a/disk.tf")
    assert_withheld(repo, "same file as b/disk.tf")


def test_a_shared_edit_is_unsafe_if_it_is_for_any_of_its_modules(repo):
    def judge(block, context):
        safety = Safety.SAFE if block.module.folder.name == "a" else Safety.UNSAFE
        if not block.attribute("shared"):
            yield Finding(block, "m", Fix((SetAttribute(block.site, "shared", "true"),), safety, "e"))

    repo.install(Toy("mixed", judge))
    repo.write({"a/disk.tf": BARE})
    repo.link("b/disk.tf", "../a/disk.tf")
    assert (repo.run("fix").exit_code, repo.read("a/disk.tf")) == (0, BARE)
    assert (repo.run("fix", "--unsafe-fixes").exit_code, repo.read("a/disk.tf").count("shared")) == (0, 1)


def test_nothing_is_written_through_a_link_that_leaves_path(repo):
    repo.write({"elsewhere/disk.txt": SMALL, "app/main.tf": ""})
    repo.link("app/disk.tf", "../elsewhere/disk.txt")
    assert_withheld(repo, "a link to elsewhere/disk.txt", "app")
