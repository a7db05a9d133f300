"""Each of the harness's checks can fail."""

import sys

import pytest

from codemod.cli import presenter
from codemod.edit import FileChange, Transaction
from codemod.testing import Case, check_case, find_cases, missing_cases, oracles
from tests.support.programs import require
from tests.support.toy_rules import GROWN, RISKY, SMALL, Toy, setting, text_of


@pytest.fixture
def check(repo, tmp_path_factory):
    repo.write({"grow/case/input/main.tf": SMALL})
    return lambda **options: check_case(
        Case(repo.root / "grow/case"), tmp_path_factory.mktemp("run"), **options
    )


def spoil(monkeypatch, old, new):
    changes = Transaction.changes
    monkeypatch.setattr(
        Transaction,
        "changes",
        lambda transaction: [
            FileChange(c.path, c.before, c.after.replace(old, new)) for c in changes(transaction)
        ],
    )


def test_update_writes_what_is_then_expected_byte_for_byte(repo, check):
    with pytest.raises(AssertionError, match="--update-golden"):
        check()
    check(update=True)
    check()
    assert "+  size = 2\n" in repo.read("grow/case/expected.patch")
    assert repo.read("grow/case/input/main.tf") == SMALL
    repo.write({"grow/case/expected.patch": repo.read("grow/case/expected.patch").replace("\n", "\r\n")})
    with pytest.raises(AssertionError, match=r"expected\.patch differs"):
        check()


def test_a_case_that_must_not_change_has_no_patch(repo, check):
    check(update=True)
    assert missing_cases(find_cases(repo.root), ["grow"]) == ["grow has no case that must not change"]
    repo.write({"grow/case/input/main.tf": GROWN})
    check(update=True)
    assert repo.read("grow/case/expected.txt") == ""
    assert missing_cases(find_cases(repo.root), ["grow"]) == ["grow has no case that changes"]


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("--unsafe-fixes # a remark\n", ["grow"]),
        ("--select all", ["speed", "grow"]),
        ("--select=speed", ["speed"]),
    ],
)
def test_options(repo, check, options, rules):
    repo.write({"grow/case/options": options, "grow/case/input/main.tf": SMALL + RISKY})
    check(update=True)
    headings = [line for line in repo.read("grow/case/expected.txt").splitlines() if line[:1].isalpha()]
    assert [line.partition(":")[0] for line in headings] == rules


def test_a_syntax_error_can_be_expected_but_wrong_options_cannot(repo, check):
    repo.write({"grow/case/input/main.tf": SMALL + "}"})
    check(update=True)
    assert repo.read("grow/case/expected.txt").startswith("error: main.tf:4:1")
    repo.write({"grow/case/options": "--nonsense"})
    with pytest.raises(AssertionError, match="did not run the case"):
        check(update=True)


def test_a_fault_in_the_rule_cannot_be_expected(repo, check):
    repo.install(Toy("grow", lambda block, _: 1 / 0))
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        check(update=True)


def test_a_patch_that_is_not_what_fix_writes(check, monkeypatch):
    render = presenter.render_patch
    monkeypatch.setattr(presenter, "render_patch", lambda *a: render(*a).replace(b"= 2", b"= 7"))
    with pytest.raises(AssertionError, match="patch and fix differ"):
        check(update=True)


def test_an_edit_that_loses_crlf(check, monkeypatch):
    spoil(monkeypatch, b"2\r\n", b"2\n")
    with pytest.raises(AssertionError, match="CRLF copy"):
        check(update=True)


def test_a_second_run_that_changes_more(repo, check):
    def by_what_is_on_disk(block, context):
        if f"size = {text_of(block, 'size')}" in block.site.path.read_text("utf-8"):
            yield setting(block, "size", str(int(text_of(block, "size")) + 1))

    repo.install(Toy("grow", by_what_is_on_disk))
    with pytest.raises(AssertionError, match="second run changes more"):
        check(update=True)


def test_an_edit_that_spoils_the_formatting_of_a_clean_file(repo, check, monkeypatch):
    spoil(monkeypatch, b"= 2", b"=   2")
    with pytest.raises(AssertionError, match="was fmt-clean"):
        check(update=True, formatter=require("tofu"))
    repo.write({"grow/case/input/main.tf": SMALL + "locals  {}\n"})
    check(update=True, formatter=require("tofu"))


def test_a_parser_that_is_missing_is_named(repo, check, monkeypatch):
    monkeypatch.setitem(sys.modules, "hcl2", None)
    with pytest.warns(UserWarning, match="python-hcl2 is not installed"):
        check(update=True)


def test_both_parsers_are_asked_of_a_file_that_they_could_read():
    complaints = oracles.unreadable({"a.tf": b"a = 1\n", "b.tf": b"{"}, {"a.tf": b"a = (\n", "b.tf": b"{{"})
    assert [complaint.partition(":")[0] for complaint in complaints] == [
        "pygohcl cannot read the fixed a.tf",
        "python-hcl2 cannot read the fixed a.tf",
    ]
