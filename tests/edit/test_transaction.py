"""How fixes meet one another, and the checks that each must pass."""

import os

import pytest

from codemod.edit import (
    Append,
    Conflict,
    EditError,
    IgnoreChanges,
    InsertAfter,
    InsertBlock,
    Remove,
    RemoveItem,
    Reorder,
    Replace,
    SetAttribute,
    SetKey,
    Surround,
    Transaction,
    WrapDynamic,
    dispatch,
    text,
)
from codemod.edit.splices import Splice
from codemod.syntax import Document
from tests.support.editing import at, document, edited

SOURCE = document('r {\n  size = 1\n  list = [a, b]\n\n  p {\n    on = true\n  }\n}\n\nvariable "old" {}\n')
BLOCK, INNER, SIZE, ONE, LIST, TRUE = (at(SOURCE, code) for code in ("r {", "p {", "size", "1", "[a", "true"))
EDITS = [
    SetAttribute(BLOCK, "new", "1"),
    Remove(SIZE),
    Replace(ONE, "2"),
    Surround(LIST, "sort(", ")"),
    Append(LIST, "c"),
    RemoveItem(LIST, 0),
    Reorder(LIST, (1, 0)),
    SetKey(BLOCK, ("map", "k"), "1"),
    InsertBlock(BLOCK, "n {}"),
    InsertBlock(SOURCE, 'variable "v" {}'),
    InsertAfter(BLOCK, 'variable "v" {}'),
    WrapDynamic(INNER, "[1]"),
    IgnoreChanges(BLOCK, (("size",),)),
]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *zip(EDITS, EDITS, strict=True),
        (Replace(ONE, "[2]"), SetAttribute(BLOCK, "size", "[ 2, ]")),
        (SetAttribute(BLOCK, "size", "2"), Replace(ONE, "2")),
        (InsertBlock(BLOCK, "n { a = 1 }"), InsertBlock(BLOCK, "n {\n  a = 1\n}")),
        (InsertBlock(SOURCE, 'variable "v" {}'), InsertAfter(BLOCK, 'variable "v" {\n}')),
        (Replace(ONE, "2"), InsertBlock(SOURCE, 'variable "old" {}')),
    ],
)
def test_an_edit_that_is_done_already_changes_nothing(first, second):
    transaction = Transaction()
    transaction.apply([first])
    changes = transaction.changes()
    transaction.apply([second])
    assert changes
    assert transaction.changes() == changes


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Replace(ONE, "2"), Replace(ONE, "3")),
        (Replace(ONE, "1"), Replace(ONE, "3")),
        (Replace(ONE, "2"), SetAttribute(BLOCK, "size", "3")),
        (Replace(ONE, "2"), Surround(ONE, "-", "")),
        (Replace(ONE, "2"), Remove(SIZE)),
        (Remove(SIZE), SetAttribute(BLOCK, "size", "3")),
        (Remove(BLOCK), Replace(TRUE, "false")),
        (Remove(INNER), WrapDynamic(INNER, "[1]")),
        (Replace(LIST, "[]"), Append(LIST, "c")),
        (Replace(LIST, "[]"), RemoveItem(LIST, 0)),
        (Replace(at(SOURCE, "a"), "c"), RemoveItem(LIST, 0)),
        (Reorder(LIST, (1, 0)), Reorder(LIST, (0, 1))),
        (Surround(LIST, "sort(", ")"), Surround(LIST, "toset(", ")")),
        (SetAttribute(BLOCK, "new", "1"), SetAttribute(BLOCK, "new", "2")),
        (SetKey(BLOCK, ("map", "k"), "1"), SetKey(BLOCK, ("map", "k", "j"), "2")),
        (WrapDynamic(INNER, "[1]"), WrapDynamic(INNER, "[2]")),
        (InsertBlock(SOURCE, 'variable "v" {}'), InsertBlock(SOURCE, 'variable "v" { default = 1 }')),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_edits_that_disagree_conflict_in_either_order(first, second, order):
    first, second = (first, second)[::order]
    transaction = Transaction()
    transaction.apply([first])
    changes = transaction.changes()
    with pytest.raises(Conflict):
        transaction.apply([second])
    assert transaction.changes() == changes


def test_new_code_is_not_captured_by_an_iterator():
    with pytest.raises(Conflict, match="the name p"):
        edited(SOURCE, WrapDynamic(INNER, "[1]"), Replace(TRUE, "p.value"))


def test_two_keys_share_one_new_attribute():
    source = document("r {}\n")
    edits = [SetKey(at(source, "r"), ("m", key), "[1]") for key in ("system", "user")]
    assert edited(source, *edits) == "r {\n  m = {\n    system = [1]\n    user   = [1]\n  }\n}\n"


def test_a_failed_fix_leaves_no_trace_in_any_file(tmp_path):
    other, transaction = document("a = 1\n", "other.tfvars"), Transaction()
    good = [*EDITS[:2], EDITS[9], SetAttribute(other, "a", "2"), InsertBlock(tmp_path / "new.tf", "n {}")]
    transaction.apply([Append(LIST, "c")])
    changes = transaction.changes()
    with pytest.raises(EditError):
        transaction.apply([*good, Replace(TRUE, "(")])
    assert transaction.changes() == changes
    transaction.apply(good)
    assert [each.path for each in transaction.changes()] == [SOURCE.path, other.path, tmp_path / "new.tf"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Replace(ONE, "1\nevil = 2"), "not an expression"),
        (Replace(ONE, "2 # why"), "comment outside"),
        (Surround(ONE, "f(", ""), "not an expression"),
        (InsertBlock(BLOCK, "a = 1"), "not a block"),
        (InsertBlock(SOURCE, 'variable "old" { default = 1 }'), "declared in this file already"),
        (SetAttribute(BLOCK, "a b", "1"), "cannot be the name"),
        (SetAttribute(BLOCK, "p", "1"), "written as a block"),
        (SetKey(BLOCK, (), "1"), "no key"),
        (RemoveItem(LIST, 2), "no item"),
        (Reorder(LIST, (0, 0)), "once"),
        (WrapDynamic(BLOCK, "[1]"), "cannot be made dynamic"),
        (SetAttribute(document("{}", "main.tf.json"), "a", "1"), "never edited"),
        (SetAttribute(document("a = [", "bad.tfvars"), "a", "1"), "expected"),
    ],
)
def test_what_cannot_be_done_is_explained(edit, message):
    with pytest.raises(EditError, match=message) as caught:
        Transaction().apply([edit])
    assert not isinstance(caught.value, Conflict)
    assert caught.value.path is not None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("1", "= 1", "not parse"), ("# why", "", "lose a comment"), ("2", "3", "outside"), ("2\n", "2", "join")],
)
def test_the_checks_stop_a_faulty_edit(monkeypatch, old, new, message):
    source = document("a = 1 # why\nb = 2\n", "terraform.tfvars")
    start = source.text.index(old)
    monkeypatch.setattr(
        dispatch, "_dispatch", lambda region, _: region.splice([Splice(start, start + len(old), new)])
    )
    transaction = Transaction()
    with pytest.raises(EditError, match=message):
        transaction.apply([SetAttribute(source, "a", "5")])
    assert transaction.changes() == []


def test_replacements_are_small_ranges_of_the_original_text():
    source, transaction = document("\ufeff# 東京\nr {\n  v = [a]\n}\n\nq {\n  w = 1\n}\n"), Transaction()
    transaction.apply([Replace(at(source, "1"), "22"), Append(at(source, "["), "b")])
    end, one = source.text.index("]"), source.text.index("1")
    assert transaction.replacements() == {source.path: [(end, end, ", b"), (one, one + 1, "22")]}


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks")
def test_a_file_that_is_reached_twice_is_edited_once(tmp_path):
    (tmp_path / "a.tf").write_bytes(b"v = [1]\n")
    (tmp_path / "b.tf").symlink_to("a.tf")
    transaction = Transaction()
    for name, code in (("a.tf", "2"), ("b.tf", "2"), ("b.tf", "3")):
        transaction.apply([Append(at(Document.read(tmp_path / name), "["), code)])
    assert transaction.changes() == [(tmp_path / "a.tf", b"v = [1]\n", b"v = [1, 2, 3]\n")]


def test_only_the_touched_item_is_parsed(monkeypatch):
    source = document(
        "".join(f'resource "a" "r{number}" {{\n  v = {number}\n}}\n\n' for number in range(500))
    )
    target, lex, parsed = at(source, "250"), text.Lexer, []
    monkeypatch.setattr(text, "Lexer", lambda code: parsed.append(code) or lex(code))
    assert edited(source, Replace(target, "[-1]")) == source.text.replace("= 250", "= [-1]")
    assert parsed
    assert all(code.count("resource") <= 1 for code in parsed)
