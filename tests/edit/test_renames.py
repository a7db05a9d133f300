"""Renaming arguments, blocks, keys, labels, steps of references and ignored paths."""

import pytest

from codemod.edit import (
    Conflict,
    EditError,
    IgnoreChanges,
    InsertBlock,
    Relabel,
    RemoveIgnored,
    RemoveItem,
    Rename,
    RenameIgnored,
    RenameStep,
    Replace,
    SetAttribute,
    Surround,
    WrapDynamic,
)
from codemod.syntax import Attribute, ObjectItem
from tests.support.editing import at, document, edited


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a   = 1 # x\n  old = 2 # y", "a      = 1 # x\n  longer = 2 # y"),
        ("a          = 1\n  old        = 2", "a          = 1\n  longer     = 2"),
        ("abcd = 1\n  a = 1\n  old = 2", "abcd = 1\n  a = 1\n  longer = 2"),
        ("old { # x\n    a = 1\n  }", "longer { # x\n    a = 1\n  }"),
        ('m = { "old" : 1, b = 2 }', 'm = { "longer" : 1, b = 2 }'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_name_changes_in_its_place(before, after, newline):
    source = document(f"r {{\n  {before}\n}}\n".replace("\n", newline))
    target = at(source, '"old" :', ObjectItem) if "m =" in before else at(source, "old")
    assert edited(source, Rename(target, "longer")) == f"r {{\n  {after}\n}}\n".replace("\n", newline)


@pytest.mark.parametrize(
    ("head", "value", "new_head"),
    [
        ("", "old.value", "    iterator = old\n"),
        ("", "new.value", "    iterator = old\n"),
        ("", "1", ""),
        ("    iterator = i\n", "i.value", "    iterator = i\n"),
    ],
)
def test_the_names_within_a_dynamic_block_keep_their_meaning(head, value, new_head):
    form = 'r {\n  dynamic "%s" {\n    for_each = x\n%s    content {\n      a = %s\n    }\n  }\n}\n'
    source = document(form % ("old", head, value))
    assert edited(source, Rename(at(source, "dynamic"), "new")) == form % ("new", new_head, value)


@pytest.mark.parametrize(
    "form", ["a.%s", 'a["%s"]', "a[*].%s", "a.*.%s", 'a[*]["%s"]', "a[*].b[0].%s.c", 'lookup(a, "%s", "old")']
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_step_is_renamed_in_any_spelling_and_can_be_negated(form, order):
    source = document(f"v = {form % 'old'}\n")
    site = at(source, form % "old")
    edits = [RenameStep(site, "renamed", "old"), Surround(site, "!", "")][::order]
    assert edited(source, *edits) == f"v = !{form % 'renamed'}\n"


@pytest.mark.parametrize("order", [1, -1])
def test_the_edits_of_one_resource_combine_in_either_order(order):
    source = document('resource "t" "n" {\n  a = x[*].p.q\n\n  b {\n    c = 1\n  }\n}\n')
    top, splat = at(source, "resource"), at(source, "x[*].p.q")
    edits = [
        Relabel(top, "u", "m"),
        Rename(at(source, "a", Attribute), "aa"),
        RenameStep(splat, "pp", "p"),
        RenameStep(splat, "qq", "q"),
        Rename(at(source, "b {"), "bb"),
        Replace(at(source, "1"), "2"),
        SetAttribute(at(source, "b {"), "d", "3"),
    ]
    expected = 'resource "u" "m" {\n  aa = x[*].pp.qq\n\n  bb {\n    c = 2\n    d = 3\n  }\n}\n'
    assert edited(source, *edits[::order]) == expected
    assert 'dynamic "bb"' in edited(source, *[edits[4], WrapDynamic(at(source, "b {"), "[1]")][::order])


SOURCE = document(
    'resource "t" "n" {\n  a = x[*].p.p\n  m = { k = 1, l = 2 }\n  b {}\n}\n\nresource t other {}\n'
)
TOP, A, KEY = at(SOURCE, "resource"), at(SOURCE, "a", Attribute), at(SOURCE, "k", ObjectItem)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Rename(A, "m"), "already"),
        (Rename(A, "b"), "already"),
        (Rename(at(SOURCE, "b {"), "a"), "already"),
        (Rename(KEY, "l"), "already"),
        (Rename(A, "a b"), "valid name"),
        (Rename(TOP, "data"), "top-level"),
        (RenameStep(at(SOURCE, "x[*].p.p"), "q", "p"), "not clear"),
        (RenameStep(at(SOURCE, "1"), "q"), "no step"),
        (Relabel(TOP, name="other"), "declared in this file"),
        (Relabel(at(SOURCE, "b {"), name="x"), "no such label"),
    ],
)
def test_a_rename_that_would_break_the_code_is_refused(edit, message):
    with pytest.raises(EditError, match=message):
        edited(SOURCE, edit)


@pytest.mark.parametrize(
    "edits",
    [
        (Rename(A, "x"), Rename(A, "y")),
        (Rename(KEY, "x"), RemoveItem(at(SOURCE, "{ k"), "k")),
        (Relabel(TOP, name="x"), Relabel(TOP, name="y")),
        (Relabel(TOP, name="x"), Relabel(at(SOURCE, "resource t"), name="x")),
        (Relabel(TOP, name="x"), InsertBlock(SOURCE, 'resource "t" "x" {}')),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_renames_that_disagree_conflict(edits, order):
    with pytest.raises(Conflict):
        edited(SOURCE, *edits[::order])


def test_a_variable_is_renamed_only_to_a_name_that_the_file_lacks():
    source = document("a = 1\n\nb = 2\n", "terraform.tfvars")
    assert edited(source, Rename(at(source, "a"), "c")) == "c = 1\n\nb = 2\n"
    with pytest.raises(EditError, match="already"):
        edited(source, Rename(at(source, "a"), "b"))
    with pytest.raises(Conflict):
        edited(source, Rename(at(source, "a"), "c"), SetAttribute(source, "c", "3"))


IGNORING = "r {\n  a = 1\n\n  lifecycle {\n    ignore_changes = %s\n  }\n}\n"


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ('[old["k"], older]', ("old",), ("new",), '[new["k"], older]'),
        ("[b.1.old, b[2].old, b]", ("b", 0, "old"), ("b", 0, "new"), "[b.1.new, b[2].new, b]"),
        ('["b[0].old"]', ("b",), ("c",), '["c[0].old"]'),
        ("[b[0].days]", ("b", 0, "days"), ("days",), "[days]"),
        ("[old, new]", ("old",), ("new",), "[new]"),
        ("[a, old[0].x, b]", ("old",), None, "[a, b]"),
        ("all", ("old",), None, "all"),
        ("[a]", ("old",), ("new",), "[a]"),
    ],
)
def test_ignored_paths_follow_a_rename(before, old, new, after):
    source = document(IGNORING % before)
    edit = RenameIgnored(at(source, "r"), old, new) if new else RemoveIgnored(at(source, "r"), old)
    assert edited(source, edit) == IGNORING % after


def test_the_last_ignored_path_takes_its_block_with_it():
    source = document(IGNORING % "[old]")
    top = at(source, "r")
    assert edited(source, RemoveIgnored(top, ("old",))) == "r {\n  a = 1\n}\n"
    assert edited(source, RemoveIgnored(top, ("old",)), IgnoreChanges(top, (("b",),))) == IGNORING % "[b]"
