"""Edits of expressions, lists and objects, in HCL and in JSON."""

import json

import pygohcl
import pytest

from codemod.edit import (
    Append,
    EditError,
    Remove,
    RemoveItem,
    Reorder,
    Replace,
    SetAttribute,
    SetKey,
    Surround,
    operand,
)
from codemod.syntax import Attribute, Object, Tuple, Variable, to_hcl
from tests.support.editing import at, document, edited


def value_after(value, make, start="", kind=None):
    source = document(f"v = {value}\n")
    return edited(source, make(at(source, start, kind))).removeprefix("v = ").removesuffix("\n")


@pytest.mark.parametrize(
    ("before", "code", "after"),
    [
        ("x", "a ? b : c", "a ? b : c"),
        ("x * 2", "a + b", "(a + b) * 2"),
        ("x + 2", "a * b", "a * b + 2"),
        ("2 - x", "a - b", "2 - (a - b)"),
        ("!x", "a && b", "!(a && b)"),
        ("x ? 1 : 2", "a ? b : c", "(a ? b : c) ? 1 : 2"),
        ("x.id", "a ? b : c", "(a ? b : c).id"),
        ("x[0]", "a[*].b", "(a[*].b)[0]"),
        ("[for s in l : s if x && y]", "a || b", "[for s in l : s if(a || b) && y]"),
        ("f(x)", "a || b", "f(a || b)"),
        ('"a-${ x }"', 'b ? "c" : "d"', '"a-${ b ? "c" : "d" }"'),
        ("{ x = 1 }", "var.team", "{ (var.team) = 1 }"),
        ("[x, 1]", "<<E\na\nE", "[<<E\na\nE\n, 1]"),
        ("x", "a ?\n  b : c", "(a ?\nb : c)"),
    ],
)
def test_replace_suits_its_context(before, code, after):
    assert value_after(before, lambda site: Replace(site, code), "x", Variable) == after


def test_an_interpolated_key_stays_an_expression():
    assert (
        value_after('{ "${team}" = 1 }', lambda site: Replace(site, "team"), '"${team}"') == "{ (team) = 1 }"
    )


def test_replace_keeps_the_comments_of_the_old_value():
    source = document("r {\n  v = [\n    1, # one\n  ]\n}\n")
    assert edited(source, Replace(at(source, "["), "null")) == "r {\n  # one\n  v = null\n}\n"


def test_a_tall_value_opens_a_one_line_block():
    source = document("r { v = 1 }\r\n")
    assert (
        edited(source, Replace(at(source, "1"), "[\n  2,\n]")) == "r {\r\n  v = [\r\n    2,\r\n  ]\r\n}\r\n"
    )


@pytest.mark.parametrize(
    ("before", "start", "parts", "after"),
    [
        ("[\n  a, # c\n]", "[", ("concat(", ", [b])"), "concat([\n  a, # c\n], [b])"),
        ("a ? b : c", "a ?", ("", " != null"), "(a ? b : c) != null"),
        ("!x", "x", ("", " || y"), "!(x || y)"),
        ("<<E\n a\nE", "<<", ("trim(", ")"), "trim(<<E\n a\nE\n)"),
        ("[\n  a,\n]", "[", ("f(\n  ", ",\n  b,\n)"), "f(\n  [\n    a,\n  ],\n  b,\n)"),
    ],
)
def test_surround(before, start, parts, after):
    assert value_after(before, lambda site: Surround(site, *parts), start) == after


@pytest.mark.parametrize("code", ["a.b[0]", "f(a ? b : c)", '"a ${b}"', "[a + b]", "(a + b)", "1"])
def test_a_safe_operand_stays_bare(code):
    assert operand(code) == code


@pytest.mark.parametrize("code", ["a && b", "a ? b : c", "!a", "-1", "(a) + (b)"])
def test_a_loose_operand_gets_parentheses(code):
    assert operand(code) == f"({code})"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[]", '["n"]'),
        ("[a]", '[a, "n"]'),
        ("[a, ]", '[a, "n", ]'),
        ("[ a ]", '[ a, "n" ]'),
        ("[\n]", '[\n  "n",\n]'),
        ("[\n    a\n]", '[\n    a,\n    "n"\n]'),
        ('[\n  a,\n  # "n",\n]', '[\n  a,\n  # "n",\n  "n",\n]'),
        ("[\n  aa, # x\n  b   # y\n]", '[\n  aa, # x\n  b,  # y\n  "n"\n]'),
        ("[\n  a\n  , b\n]", '[\n  a\n  , b\n  , "n"\n]'),
        ("[\n  <<-T\n    hi\n  T\n]", '[\n  <<-T\n    hi\n  T\n  ,\n  "n"\n]'),
        ('["n", a]', '["n", a]'),
        ('["\\u006e"]', '["\\u006e"]'),
    ],
)
def test_append(before, after):
    assert value_after(before, lambda site: Append(site, '"n"'), "[") == after


def test_a_tall_item_opens_a_one_line_list():
    assert (
        value_after("[a]", lambda site: Append(site, "{\n  b = 1\n}"), "[")
        == "[\n  a,\n  {\n    b = 1\n  },\n]"
    )


def test_a_for_expression_is_no_list():
    with pytest.raises(EditError, match="plain list"):
        value_after("[\n  # shout\n  for s in a : upper(s)\n]", lambda site: Append(site, "1"), "[")


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("[a, b, c]", 0, "[b, c]"),
        ("[a, b, c]", 1, "[a, c]"),
        ("[a, b, c]", 2, "[a, b]"),
        ("[a]", 0, "[]"),
        ("[\n  a,  # x\n  bb, # y\n]", 1, "[\n  a, # x\n  # y\n]"),
        ("[\n  a\n  , b\n]", 0, "[\n  b\n]"),
        ("[\n  a\n  , b\n  , c\n]", 1, "[\n  a\n  , c\n]"),
        ("{ a = 1, b = 2 }", "a", "{ b = 2 }"),
        ("{ a = 1 }", "a", "{}"),
        ('{\n  a      = 1\n  "long" = 2\n  long   = 3\n}', "long", "{\n  a = 1\n}"),
    ],
)
def test_remove_item(before, key, after):
    assert value_after(before, lambda site: RemoveItem(site, key), before[0]) == after


def test_reorder_takes_comments_along():
    before = "[\n  # about a\n  a,   # x\n  bbb, # y\n  c\n]"
    after = "[\n  c,\n  # about a\n  a,  # x\n  bbb # y\n]"
    assert value_after(before, lambda site: Reorder(site, (2, 0, 1)), "[") == after


@pytest.mark.parametrize("order", [1, -1])
def test_positions_are_those_of_the_original_list(order):
    source = document("v = [a, b, c, d]\n")
    items = at(source, "[")
    edits = [RemoveItem(items, 0), Replace(at(source, "b"), "B"), Reorder(items, (3, 2, 1, 0))]
    edits += [Append(items, "e"), RemoveItem(items, 2)]
    assert edited(source, *edits[::order]) == "v = [d, B, e]\n"


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("{}", "k", "{\n  k = 1\n}"),
        ("{ a = 0 }", "k.j", "{ a = 0, k = { j = 1 } }"),
        ("{ a = {} }", "a.k", "{ a = { k = 1 } }"),
        ("{\n  a = 0 # x\n}", "key", "{\n  a   = 0 # x\n  key = 1\n}"),
        ("{\n  a = 0,\n}", "k", "{\n  a = 0,\n  k = 1,\n}"),
        ("{\n  a = 0,\n  b = 0\n}", "k", "{\n  a = 0,\n  b = 0,\n  k = 1\n}"),
        ('{\n  "a" : 0\n}', "k", '{\n  "a" : 0\n  "k" : 1\n}'),
        ('{\n  "a/b" = 0\n}', "c/d", '{\n  "a/b" = 0\n  "c/d" = 1\n}'),
        ("{\n}", "for", '{\n  "for" = 1\n}'),
        (
            "{\n  dev  = 0 # cheap\n  prod = 60 // busy\n}",
            "prod",
            "{\n  dev  = 0 # cheap\n  prod = 1 // busy\n}",
        ),
        ("{\n  a = null\n}", "a.k", "{\n  a = {\n    k = 1\n  }\n}"),
        ("{ k = 2, k = 3 }", "k", "{ k = 2, k = 1 }"),
    ],
)
def test_set_key(before, keys, after):
    assert value_after(before, lambda site: SetKey(site, tuple(keys.split(".")), "1"), "{") == after


def test_set_key_does_not_look_into_a_function():
    with pytest.raises(EditError, match="a is not written as an object"):
        value_after("{ a = merge(b, {}) }", lambda site: SetKey(site, ("a", "k"), "1"), "{")


DATA = {"name": "${a}", "zones": ["1", "2"], "pools": {"a": {"size": 1}}, "tags": {}}


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (lambda doc: Replace(at(doc, '"$'), '"$${b} ü"'), {"name": "${b} ü"}),
        (lambda doc: SetAttribute(doc, "new", "[-1.5, null, true]"), {"new": [-1.5, None, True]}),
        (lambda doc: SetKey(doc, ("tags", "a", "b"), "1"), {"tags": {"a": {"b": 1}}}),
        (
            lambda doc: SetKey(at(doc, "{", Object), ("b",), "{ c = 2 }"),
            {"pools": DATA["pools"] | {"b": {"c": 2}}},
        ),
        (lambda doc: Append(at(doc, "[", Tuple), '"3"'), {"zones": ["1", "2", "3"]}),
        (lambda doc: RemoveItem(at(doc, "[", Tuple), 1), {"zones": ["1"]}),
        (lambda doc: Reorder(at(doc, "[", Tuple), (1, 0)), {"zones": ["2", "1"]}),
        (lambda doc: Remove(at(doc, '"tags"', Attribute)), {"tags": None}),
    ],
)
@pytest.mark.parametrize("style", [{"indent": 4}, {"indent": "\t"}, {}, {"separators": ",:"}])
def test_json_keeps_its_style(make, change, style):
    def dump(data):
        kept = {key: value for key, value in data.items() if value is not None}
        return json.dumps(kept, ensure_ascii=False, **style).replace("\n", "\r\n")

    source = document(dump(DATA), "terraform.tfvars.json")
    assert edited(source, make(source)) == dump(DATA | change)


def test_an_empty_json_list_follows_the_other_lists():
    source = document(json.dumps({"a": [1], "b": []}, indent=2), "terraform.tfvars.json")
    assert edited(source, Append(at(source, "[]"), "2")) == json.dumps({"a": [1], "b": [2]}, indent=2)


def test_json_takes_no_expression():
    source = document('{"a": 1}', "terraform.tfvars.json")
    for edit in (SetAttribute(source, "a", '"${var.b}"'), Surround(at(source, "1"), "max(", ", 2)")):
        with pytest.raises(EditError, match="only constants"):
            edited(source, edit)


@pytest.mark.parametrize("text", ["${a}", "%{ if }", "$${a}", 'a"\\\n\r\t#', "\u2028\x0c\x00😀", "<<E"])
def test_any_string_stays_data(text):
    for source, load in (
        (document("m = {}\n"), pygohcl.loads),
        (document("{}", "a.tfvars.json"), json.loads),
    ):
        result = edited(source, SetKey(source, ("m", "k"), to_hcl(text)))
        assert load(result) == {"m": {"k": text}}
