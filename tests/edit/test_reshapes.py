"""Turning blocks into an argument, and back."""

from textwrap import indent

import pytest

from codemod.edit import (
    AttributeToBlock,
    BlockToAttribute,
    EditError,
    InsertAfter,
    Remove,
    Rename,
    RenameStep,
    Replace,
    Transaction,
    body_of,
    code_of,
    new_block,
)
from codemod.syntax import Attribute
from tests.support.editing import at, document, edited


def resource(body, newline="\n"):
    return ("r {\n" + indent(body, "  ") + "\n}\n").replace("\n", newline)


def dynamic(for_each, content, name="b"):
    return (
        f'dynamic "{name}" {{\n  for_each = {for_each}\n\n  content {{\n{indent(content, "    ")}\n  }}\n}}'
    )


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        (
            "x = 1\n# above\nb { # head\n  a = 7 # why\n}\ny = 2",
            {"argument": "a"},
            "x = 1\n# above\n# head\nv = 7 # why\ny = 2",
        ),
        ("b {\n  a = 1 # why\n\n  c = 2\n}", {}, "v = {\n  a = 1 # why\n\n  c = 2\n}"),
        ("b {\n  c { d = 1 }\n}", {}, "v = {\n  c = [\n    {\n      d = 1\n    },\n  ]\n}"),
        ("b { a = 1 }\n\nb { a = 2 }", {"argument": "a", "is_list": True}, "v = [1, 2]"),
        (
            "b { a = 1 }\n\n# two\nb { a = 2 }\n\nz {}",
            {"argument": "a", "is_list": True},
            "v = [\n  1,\n  # two\n  2,\n]\n\nz {}",
        ),
        (dynamic("on ? [1] : []", "a = 7"), {"argument": "a"}, "v = on ? 7 : null"),
        (dynamic("x == null ? [] : [1]", "a = x.a"), {"argument": "a"}, "v = !(x == null) ? x.a : null"),
        (dynamic("xs", "a = b.value.n"), {"argument": "a"}, "v = one([for b in xs : b.n])"),
        (
            dynamic("xs", 'a = "${b.key}${b["value"]}"'),
            {"argument": "a", "is_list": True},
            'v = length(xs) > 0 ? [for b_key, b in xs : "${b_key}${b}"] : null',
        ),
        (
            dynamic("xs", "a = [for b in b.value : b.value]"),
            {"argument": "a"},
            "v = one([for b in xs : [for b in b : b.value]])",
        ),
        (
            dynamic("xs", "a = f(b)"),
            {"argument": "a"},
            "v = one([for b_key, b in xs : f(({ key = b_key, value = b }))])",
        ),
        (
            "b { a = 1 }\n" + dynamic("xs", "a = b.value"),
            {"argument": "a", "is_list": True},
            "v = concat([1], [for b in xs : b])",
        ),
        (
            dynamic("xs", dynamic("b.value.cs", "d = b.value[c.value]", "c")),
            {},
            "v = one([\n  for b in xs : {\n    c = length(b.cs) > 0 ? [\n"
            "      for c in b.cs : {\n        d = b[c]\n      }\n    ] : null\n  }\n])",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_become_an_argument(before, options, after, newline):
    source = document(resource(before, newline))
    assert edited(source, BlockToAttribute(at(source, "r"), "b", "v", **options)) == resource(after, newline)


ONE, MANY = {"argument": "a"}, {"argument": "a", "is_list": True}


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        ("x = 1\n# above\nv = 7 # why\ny = 2", ONE, "x = 1\n\n# above\nb {\n  a = 7 # why\n}\n\ny = 2"),
        ("x = 1\nv = null", ONE, "x = 1"),
        ("x = 1\n\nv = []", MANY, "x = 1"),
        ("v = var.v", ONE, dynamic("var.v == null ? [] : [var.v]", "a = b.value")),
        ('v = "${var.v}"', ONE, dynamic('"${var.v}" == null ? [] : ["${var.v}"]', "a = b.value")),
        ("v = var.v", ONE | {"nullable": False}, "b {\n  a = var.v\n}"),
        ("v = c ? d : e", MANY, dynamic("coalesce(c ? d : e, [])", "a = b.value")),
        ("v = c ? (d ? [1] : null) : (null)", MANY, dynamic("c ? (d ? [1] : []) : ([])", "a = b.value")),
        ("v = concat(c, d)", MANY, dynamic("concat(c, d)", "a = b.value")),
        ("v = [\n  1, # one\n  # two\n  2,\n]", MANY, "b {\n  a = 1 # one\n}\n\n# two\nb {\n  a = 2\n}"),
        ('v = { "a" : 1, long = 2 }', {}, "b {\n  a    = 1\n  long = 2\n}"),
        ("v = o", {"arguments": ("a",)}, dynamic("o == null ? [] : [o]", "a = try(b.value.a, null)")),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_argument_becomes_blocks(before, options, after, newline):
    source = document(resource(before, newline))
    assert edited(source, AttributeToBlock(at(source, "v", Attribute), "b", **options)) == resource(
        after, newline
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("b {\n  a = 1\n  c = 2\n}", "would be lost"),
        ("b {}", "does not set"),
        ("b { a = 1 }\nb { a = 2 }", "several"),
        ("v = 1\nb { a = 1 }", "already"),
        ("x = 1", "no b block"),
    ],
)
def test_blocks_that_do_not_fit_the_argument_are_refused(body, message):
    source = document(resource(body))
    with pytest.raises(EditError, match=message):
        edited(source, BlockToAttribute(at(source, "r"), "b", "v", "a"))


def test_a_fix_may_edit_the_code_that_it_reshapes():
    source, transaction = document(resource("b {\n  old = x.y\n}")), Transaction()
    reshape = BlockToAttribute(at(source, "r"), "b", "v", "a")
    transaction.apply([reshape, Rename(at(source, "old"), "a"), RenameStep(at(source, "x.y"), "z")])
    assert transaction.changes()[0].after.decode() == resource("v = x.z")


def test_code_is_moved_with_its_comments_heredocs_and_line_ends():
    inside = "# why\n\t\tn = 1\n\t\th = <<EOT\n  text\nEOT"
    source = document(
        f"r {{\n\tl = 0\n\tb {{\n\t\t{inside}\n\t}}\n\tm = [\n\t\t1,\n\t]\n}}\n".replace("\n", "\r\n")
    )
    block = new_block("q", "id = 1\nparent = 2", body_of(at(source, "b {")))
    result = edited(
        source,
        InsertAfter(at(source, "r"), block),
        Replace(at(source, "0"), code_of(at(source, "["))),
        Remove(at(source, "m")),
    )
    assert result.startswith("r {\r\n\tl = [\r\n\t\t1,\r\n\t]\r\n")
    expected = "q {\n\tid     = 1\n\tparent = 2\n\n\t# why\n\tn = 1\n\th = <<EOT\n  text\nEOT\n}\n"
    assert result.endswith(expected.replace("\n", "\r\n"))
