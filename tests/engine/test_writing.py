from pathlib import Path

from codemod.edit import SetAttribute
from codemod.engine import FileChange, Finding, FindingKey, Fix, Safety, load_settings, run, write
from codemod.engine.write_groups import Footprint, group_changes
from tests.support.toy_rules import BARE, GROWN, SMALL, VM, Toy, setting, text_of


def outcome_of(repo):
    return run([repo.root], load_settings([repo.root]))


def test_the_file_that_clears_the_trigger_is_written_last(repo):
    repo.write({"a_vm.tf": VM, "z_disk.tf": BARE})
    (group,) = outcome_of(repo).groups
    assert [change.path.name for change in group.changes] == ["z_disk.tf", "a_vm.tf"]


def test_a_group_that_fails_is_left_whole_and_the_others_are_written(repo):
    repo.write({"a/vm.tf": VM, "a/disk.tf": BARE, "b/main.tf": SMALL})
    outcome = outcome_of(repo)
    repo.write({"a/vm.tf": VM + "# edited meanwhile\n"})
    written = write(outcome)
    assert (repo.read("a/disk.tf"), repo.read("b/main.tf")) == (BARE, GROWN)
    (error,) = written.errors
    assert error.path.name == "vm.tf" and "changed since it was read" in error.message
    assert [finding.rule for finding in written.applied] == ["grow"]
    assert [change.path.name for change in written.changes] == ["main.tf"]


def test_a_read_only_file_is_an_error(repo):
    repo.write({"main.tf": SMALL})
    (repo.root / "main.tf").chmod(0o444)
    result = repo.run("fix")
    assert (result.exit_code, repo.read("main.tf")) == (2, SMALL)
    assert "read-only" in result.stderr and "Wrote" not in result.stderr


def test_a_fix_that_had_to_wait_is_not_written_without_its_groundwork(repo):
    def prepare(block, context):
        if block.name == "base" and not text_of(block, "ready"):
            yield setting(block, "ready", "true")
        elif block.name == "a" and text_of(block, "size") == "1":
            yield setting(block, "size", "2")

    def rely(block, context):
        if block.name == "a" and text_of(block, "size") != "3":
            base = block.module.declaration("resource", "demo_disk", "base")
            needed = () if text_of(base, "ready") else (SetAttribute(base.site, "ready", "true"),)
            edits = (SetAttribute(block.site, "size", "3"), *needed)
            yield Finding(block, "Small.", Fix(edits, Safety.SAFE, "It grows.", groundwork=needed))

    repo.install(Toy("prepare", prepare), Toy("rely", rely))
    repo.write({"a.tf": SMALL, "base.tf": 'resource "demo_disk" "base" {\n}\n'})
    [group] = outcome_of(repo).groups
    assert [change.path.name for change in group.changes] == ["base.tf", "a.tf"]
    assert b"size = 3" in group.changes[1].after


def grouped(*fixes):
    changes = {Path(name): FileChange(Path(name), b"", b"x") for fix in fixes for name in fix}
    links = {FindingKey("rule", Path(), fix, ""): Footprint(list(map(Path, fix))) for fix in fixes}
    return ["".join(change.path.name for change in group.changes) for group in group_changes(changes, links)]


def test_fixes_that_share_a_file_form_one_group_in_which_each_trigger_follows_its_other_files():
    assert grouped("ab", "cd", "x", "bc") == ["dcba", "x"]


def test_triggers_that_wait_for_each_other_go_after_the_rest():
    assert grouped("abc", "ba") == ["cba"]


def test_groundwork_goes_first_even_if_it_clears_the_trigger():
    first, second = Path("a"), Path("b")
    changes = {path: FileChange(path, b"", b"x") for path in (first, second)}
    [group] = group_changes(
        changes, {FindingKey("rule", Path(), "", ""): Footprint([first, second], [first])}
    )
    assert [change.path for change in group.changes] == [first, second]
