"""An edit within one entry of a large map gives what an edit of the whole map gives."""

import json

import pytest

from codemod.edit import Append, Conflict, EditError, Replace, SetKey, Surround, Transaction, boundaries, text
from codemod.syntax import Object, Site, walk
from tests.support.editing import at, document, edited

ENTRY = """\
    {key} = {{
      size  = "s{n}" # why
      zones = ["z{n}"] # where
      disk = {{
        kind = "k{n}"
      }}
    }}{comma}
"""
SPELLINGS = [("pool{n}", ""), ('"pool {n}"', ""), ("pool{n}", ","), ("(pool{n})", ""), ("pool{n}", " # end")]


def large_map(key, comma, newline="\n"):
    entries = "".join(ENTRY.format(key=key.format(n=n), n=n, comma=comma) for n in range(30))
    return document(f"locals {{\n  pools = {{\n{entries}  }}\n}}\n".replace("\n", newline))


def objects(source):
    """The whole map, and then each entry's value."""
    found = [node for node in walk(source.item(source.outline[0])) if isinstance(node, Object)]
    return [Site(source, node) for node in (found[0], *found[1::2])]


def edits_of(source):
    whole, *entries = objects(source)
    return [
        Replace(at(source, '"s3"'), '"a much longer size"'),
        Append(at(source, '["z3"]'), '"other"'),
        SetKey(entries[4], ("a_long_name",), "[\n  1,\n]"),
        Surround(at(source, '["z5"]'), "concat(", ", [\n  1,\n])"),
        Replace(at(source, '"k6"'), "var.a ? 1 : 2"),
        Replace(entries[7], "null"),
        SetKey(whole, ("last",), "{}"),
        Replace(at(source, '"s3"'), '"a much longer size"'),
        Replace(at(source, '"s8"'), '"eight"'),
    ]


@pytest.mark.parametrize("count", [5, 9])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("key", "comma"), SPELLINGS)
def test_the_result_is_that_of_the_whole_item(monkeypatch, key, comma, newline, count):
    source = large_map(key, comma, newline)
    edits = edits_of(source)[:count]
    narrow = edited(source, *edits)
    monkeypatch.setattr(boundaries, "LARGE", len(source.text))
    source = large_map(key, comma, newline)
    assert narrow == edited(source, *edits_of(source)[:count]) != source.text


def test_only_the_entry_is_parsed(monkeypatch):
    source, lex, parsed = large_map('"pool {n}"', ","), text.Lexer, []
    monkeypatch.setattr(text, "Lexer", lambda code: parsed.append(code) or lex(code))
    assert edited(source, Replace(at(source, '"k17"'), "17")) == source.text.replace('"k17"', "17")
    assert 0 < max(map(len, parsed)) < 2 * len(ENTRY)


def test_a_json_value_is_replaced_within_its_entry():
    pools = {f"pool{n}": {"size": f"s{n}", "zones": [n]} for n in range(100)}
    source = document(json.dumps({"pools": pools}, indent=4), "terraform.tfvars.json")
    edits = [Replace(at(source, '"s3"'), '"three"'), SetKey(source, ("pools", "pool3", "new"), "1")]
    pools["pool3"] |= {"size": "three", "new": 1}
    assert edited(source, *edits) == json.dumps({"pools": pools}, indent=4)


def test_an_edit_of_the_map_does_not_undo_one_within_it():
    source = large_map("pool{n}", "")
    with pytest.raises(Conflict):
        edited(source, Replace(at(source, '"s3"'), '"three"'), Replace(objects(source)[0], "{}"))


def test_a_fix_that_fails_leaves_the_entries_as_they_were():
    source, transaction = large_map("pool{n}", ""), Transaction()
    transaction.apply([Replace(at(source, '"s3"'), '"three"')])
    failing = [
        Replace(at(source, '"s4"'), "4"),
        SetKey(objects(source)[0], ("a",), "1"),
        Replace(at(source, '"s5"'), "1 +"),
    ]
    with pytest.raises(EditError):
        transaction.apply(failing)
    assert transaction.changes()[0].after.decode() == source.text.replace('"s3"', '"three"')
