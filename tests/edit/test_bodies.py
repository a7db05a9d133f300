"""Where attributes and blocks go, and what is left when they are removed."""

from pathlib import Path

import pytest

from codemod.edit import (
    EditError,
    InsertAfter,
    InsertBlock,
    Remove,
    Replace,
    SetAttribute,
    SetKey,
    Transaction,
    WrapDynamic,
)
from codemod.syntax import Attribute, Block
from tests.support.editing import at, document, edited, formatted


def marked(text):
    """The text before and after, from lines that start with + or -."""
    lines = text.splitlines(keepends=True)
    return ("".join(line[line[0] in "+-" :] for line in lines if line[0] != sign) for sign in "+-")


NEW_ATTRIBUTES = {
    "joins a wider run": 'r {\n  resource_group = "g"\n+  location       = 1\n\n  b {\n  }\n}\n',
    "leaves a narrower run alone": "r {\n  id   = 1\n  name = 2\n+\n+  location = 1\n}\n",
    "before nested blocks": "r {\n  id = 1\n+\n+  location = 1\n+\n  b {}\n}\n",
    "first if blocks lead": "r {\n+  location = 1\n+\n  # about b\n  b {}\n}\n",
    "before depends_on": "r {\n  resource_group = 1\n+  location       = 1\n\n  depends_on = [a]\n}\n",
    "within the run of depends_on": "r {\n  id         = 1\n+  location   = 1\n  depends_on = [a]\n}\n",
    "apart from meta-arguments": "r {\n  for_each = a\n+\n+  location = 1\n}\n",
    "apart from a tall paragraph": "r {\n  id = 1\n\n  tags = {\n    a = 1\n  }\n+\n+  location = 1\n}\n",
    "after a trailing comment": "r {\n  disk_tier = 1 # on purpose\n+  location  = 1\n}\n",
    "a heredoc is in the run": "r {\n  user_data = <<E\n}\nE\n+  location  = 1\n}\n",
    "a loose run stays loose": "r {\n  id = 1\n  name = 2\n+  location = 1\n}\n",
    "a wide column is followed": "r {\n    id          = 1\n    name        = 2\n+    location    = 1\n}\n",
    "an empty block": "-r {}\n+r {\n+  location = 1\n+}\n",
    "a one-line block": "-r { subnet_id = 2 } # why\n+r { # why\n+  subnet_id = 2\n+  location  = 1\n+}\n",
    "the indent of a neighbour": "-r {}\n+r {\n+\tlocation = 1\n+}\n\nq {\n\ta = 1\n}\n",
    "a new value": "r {\n-  location = var.a ? 9 : (var.b ? 1 : 3) # c\n+  location = 1 # c\n  b {}\n}\n",
    "joining runs": "r {\n-  a = 1\n-  location = [\n-  ]\n+  a        = 1\n+  location = 1\n}\n",
}


@pytest.mark.parametrize("case", NEW_ATTRIBUTES)
def test_set_attribute(case):
    before, after = marked(NEW_ATTRIBUTES[case])
    source = document(before)
    assert edited(source, SetAttribute(at(source, "r {"), "location", "1")) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "name = 2\n"),
        ("\ufeff", "\ufeffname = 2\n"),
        ("# none", "# none\n\nname = 2"),
        ("location = 1", "location = 1\nname     = 2"),
        ("\ufeffid = 1\r\n", "\ufeffid = 1\r\n\r\nname = 2\r\n"),
        ("a    = 1  # x\nname = 10 # y\n\nb  = 1\n", "a    = 1 # x\nname = 2 # y\n\nb  = 1\n"),
    ],
)
def test_set_attribute_in_a_variables_file(before, after):
    source = document(before, "terraform.tfvars")
    assert edited(source, SetAttribute(source, "name", "2")) == after


def test_set_key_writes_a_new_attribute_on_several_lines():
    before, after = marked('r {\n  a = 1\n+  endpoints = {\n+    "x/y" = {\n+      z = 1\n+    }\n+  }\n}\n')
    source = document(before)
    assert edited(source, SetKey(at(source, "r {"), ("endpoints", "x/y", "z"), "1")) == after


def test_widths_are_grapheme_clusters(tmp_path):
    keys = ["名前", "e\u0301", "👍🏽", "👨\u200d👩\u200d👧", "🇩🇪🇫🇷", "\u1112\u1161\u11ab"]
    clean = formatted(tmp_path / "a", [f'm = {{\n  "{key}" = 1\n  b = 2\n}}\n' for key in keys])
    results = [edited(source, SetKey(source, ("m", "a_long_name"), "3")) for source in map(document, clean)]
    assert results == formatted(tmp_path / "b", results)


NEW_BLOCKS = {
    "last": "r {\n  a = 1\n  # b = 2\n+\n+  n {\n+    v = 1\n+  }\n\n}\n",
    "after its own type": 'r {\n  dynamic "n" {}\n+\n+  n {\n+    v = 1\n+  }\n\n  z {}\n}\n',
    "before lifecycle": "r {\n  a = 1\n\n+  n {\n+    v = 1\n+  }\n+\n  # why\n  lifecycle {}\n}\n",
    "before depends_on": "r {\n  a = 1\n\n+  n {\n+    v = 1\n+  }\n+\n  depends_on = []\n}\n",
    "not splitting a run": "r {\n  a          = 1\n  depends_on = []\n+\n+  n {\n+    v = 1\n+  }\n}\n",
    "among dense blocks": "r {\n\ta = 1\n\tz {}\n+\tn {\n+\t\tv = 1\n+\t}\n}\n",
    "in an empty block": "-r {}\n+r {\n+  n {\n+    v = 1\n+  }\n+}\n",
    "in a one-line block": "-r { size = 4 }\n+r {\n+  size = 4\n+\n+  n {\n+    v = 1\n+  }\n+}\n",
    "not twice": "r {\n  n { v = 1 }\n}\n",
}


@pytest.mark.parametrize("case", NEW_BLOCKS)
def test_insert_block(case):
    before, after = marked(NEW_BLOCKS[case])
    source = document(before)
    assert edited(source, InsertBlock(at(source, "r {"), "n {\n  v = 1\n}")) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "# why\nn {\n  v = 1\n}\n"),
        ("locals {\n  n = 1\n}", "locals {\n  n = 1\n}\n\n# why\nn {\n  v = 1\n}"),
        ("a {}\n\n", "a {}\n\n# why\nn {\n  v = 1\n}\n"),
        ("a {\r\n\tb = 1\r\n}\r\n", "a {\r\n\tb = 1\r\n}\r\n\r\n# why\r\nn {\r\n\tv = 1\r\n}\r\n"),
    ],
)
def test_insert_block_at_the_end_of_a_file(before, after):
    source = document(before)
    assert edited(source, InsertBlock(source, "# why\nn {\n  v = 1\n}\n")) == after


def test_a_new_file_takes_the_line_ends_of_its_fix(tmp_path):
    source, transaction, path = document("a = 1\r\n"), Transaction(), tmp_path / "variables.tf"
    transaction.apply([InsertBlock(path, 'variable "a" {}'), SetAttribute(source, "a", "2")])
    transaction.apply([InsertBlock(path, 'variable "b" {}')])
    assert transaction.changes()[0] == (path, None, b'variable "a" {}\r\n\r\nvariable "b" {}\r\n')


def test_a_path_must_name_a_new_file():
    with pytest.raises(EditError, match="exists already"):
        Transaction().apply([InsertBlock(Path(__file__), "a {}")])


@pytest.mark.parametrize(
    "case", ["a {} # a\n+\n+x {}\n+\n+y {}\n\nb {}\n", "r {\n  a {}\n+\n+  x {}\n+\n+  y {}\n}\n"]
)
def test_insert_after_keeps_the_order_of_arrival(case):
    before, after = marked(case)
    source = document(before)
    assert (
        edited(source, *(InsertAfter(at(source, "a {}"), code) for code in ("x {}", "y {}", "x {}"))) == after
    )


@pytest.mark.parametrize(
    "case",
    [
        "r {\n-  a    = 1\n-  gone = 2\n+  a = 1\n}\n",
        "r {\n  a = 1\n\n-  gone = 2\n-\n  b = 1\n}\n",
        "r {\n  a = 1\n-\n-  gone {\n-  }\n}\n",
        "r {\n-  gone = <<E\n-# text\n-E\n-\n  b = 1\n}\n",
        "r {\n  # above\n-  gone = [ # a\n-    1, /* b */\n-  ] // c\n+  # a\n+  /* b */\n+  // c\n}\n",
        "-r { gone = 1 }\n+r {}\n",
        "-gone {}\n-\na {}\n",
        "a {}\n\n-gone {}\n-\nb {}\n",
        "a {}\n-\n-gone {}\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_remove(case, newline):
    before, after = (text.replace("\n", newline) for text in marked(case))
    source = document(before)
    assert edited(source, Remove(at(source, "gone", Attribute | Block))) == after


def test_a_block_comment_that_ends_the_file_is_in_the_run_of_comments():
    source = document("a    = 1  # x\ngone = 22 /* y */")
    assert edited(source, Remove(at(source, "gone"))) == "a = 1 # x\n/* y */"


def test_wrap_dynamic_indents_all_but_heredocs_and_blank_lines():
    source = document("r {\n  p { # why\n    # a\n    a = <<-E\n      x\n\n    E\n\n    b {}\n  }\n}\n")
    assert edited(source, WrapDynamic(at(source, "p {"), "var.on ? [1] : []")) == (
        'r {\n  dynamic "p" { # why\n    for_each = var.on ? [1] : []\n\n    content {\n'
        "      # a\n      a = <<-E\n      x\n\n    E\n\n      b {}\n    }\n  }\n}\n"
    )


def test_wrap_dynamic_shadows_no_name():
    source = document('r {\n  p { a = "${p.value}-${p_block.key}" }\n}\n')
    assert edited(source, WrapDynamic(at(source, "p {"), "[1]")) == (
        'r {\n  dynamic "p" {\n    for_each = [1]\n    iterator = p_block_2\n\n    content {\n'
        '      a = "${p.value}-${p_block.key}"\n    }\n  }\n}\n'
    )


@pytest.mark.parametrize("order", [1, -1])
def test_edits_within_a_wrapped_block_work_in_either_order(order):
    source = document("r {\n  p {\n    keda = false # off\n    old  = 1\n  }\n}\n")
    block = at(source, "p {")
    edits = [
        WrapDynamic(block, "[1]"),
        Replace(at(source, "false"), "var.keda"),
        SetAttribute(block, "vpa", "null"),
        Remove(at(source, "old")),
    ]
    assert edited(source, *edits[::order]) == (
        'r {\n  dynamic "p" {\n    for_each = [1]\n\n    content {\n'
        "      keda = var.keda # off\n      vpa  = null\n    }\n  }\n}\n"
    )
