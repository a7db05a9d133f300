"""The shortcuts for many edits give what the edits give singly, and read less."""

import json
import random

import pytest

from codemod.edit import (
    Append,
    EditError,
    IgnoreChanges,
    Preview,
    SetAttribute,
    SetKey,
    Transaction,
    boundaries,
    dispatch,
    text,
)
from codemod.syntax import Object, Site, Tuple, to_hcl, walk
from tests.edit.layouts import KEYS, Generator
from tests.edit.test_properties import Editor, layout, sample
from tests.support.editing import at, document, edited


def outcome(edits, previews=False):
    """Which of the edits fit, and the result."""
    transaction, fits = Transaction(), []
    for edit in edits:
        fix = (edit,)
        try:
            transaction.apply(fix, Preview(fix) if previews else None)
            fits.append(edit)
        except EditError:
            pass
    return fits, transaction.changes()


def additions(source, generator):
    rng = generator.rng
    nodes = [node for entry in source.outline for node in walk(source.item(entry))]
    holders = [node for node in nodes if isinstance(node, Object | Tuple)]
    holders = rng.sample(holders, min(len(holders), 2))
    for node in rng.choices(holders, k=7) if holders else ():
        site, code = Site(source, node), to_hcl(generator.value(1))
        yield (
            Append(site, code)
            if isinstance(node, Tuple)
            else SetKey(site, tuple(rng.sample(KEYS, rng.randint(1, 2))), code)
        )


def assert_as_singly(monkeypatch, edits):
    together = outcome(edits)
    with monkeypatch.context() as patch:
        patch.setattr(dispatch, "held_back", lambda *_: None)
        singly = outcome(edits)
    assert together[0] == singly[0]
    assert [each.after.decode() for each in together[1]] == [each.after.decode() for each in singly[1]]


def test_additions_that_are_held_back_give_the_same_result(monkeypatch):
    for seed in range(120):
        generator = Generator(seed)
        data = json.dumps(generator.mapping(KEYS[:4], 3), indent=[None, 2][seed % 2])
        for source in (document(layout(seed)), document(data, "a.tfvars.json")):
            assert_as_singly(monkeypatch, list(additions(source, generator)))


@pytest.mark.parametrize("listed", ["[]", "[a]", "[\n      # one\n      a,\n      # two\n      b,\n    ]"])
def test_ignored_paths_that_are_held_back_give_the_same_result(monkeypatch, listed):
    source = document(f"r {{\n  lifecycle {{\n    ignore_changes = {listed}\n  }}\n}}\n")
    for seed in range(30):
        rng = random.Random(seed)
        paths = [tuple(rng.choices("abcdef", k=rng.randint(1, 2))) for _ in range(8)]
        reasons = rng.choices(["", "one", "two", "three"], k=8)
        edits = [IgnoreChanges(at(source, "r"), (p,), why) for p, why in zip(paths, reasons, strict=True)]
        assert_as_singly(monkeypatch, edits)


@pytest.mark.parametrize("large", [0, 2_000])
def test_a_preview_that_is_taken_over_gives_the_same_result(monkeypatch, large):
    monkeypatch.setattr(boundaries, "LARGE", large)
    for seed in range(60):
        source, edits = document(layout(seed)), []
        for turn in range(3):
            generator, root = sample(seed)
            generator.rng.seed(turn)
            edits += Editor(generator, source, root).pick()
        assert outcome(edits, previews=True) == outcome(edits), seed


def flat_map(rng):
    """Aligned, aligned by hand or loose, with what may end a run of `=`."""
    column, comma, quote = rng.choice([0, 8, 8, 12]), rng.choice(["", "", ","]), rng.choice(["", "", '"'])
    keys = [f"{quote}{name}{quote}" for name in rng.sample(["a", "bb", "ccc", "dddd", "eeeee", "fffffff"], 6)]
    values = rng.choices(["1", "2 # why", "{\n      x = 1\n    }", "3\n"], [20, 1, 1, 1], k=6)
    lines = [f"    {k.ljust(column - 1 + 2 * len(quote))} = {v}\n" for k, v in zip(keys, values, strict=True)]
    lines = [line.replace("= 1\n", f"= 1{comma}\n", 1) if "{" not in line else line for line in lines]
    if rng.random() < 0.2:
        lines[1] = lines[1].replace(" =", rng.choice(["  =", "\t="]), 1)
    return f"r {{\n  m = {{\n{''.join(lines)}  }}\n}}\n".replace("\n", rng.choice(["\n", "\r\n"]))


def test_a_new_key_has_the_same_preview_at_the_end_of_a_map_as_in_all_of_it(monkeypatch):
    monkeypatch.setattr(boundaries, "LARGE", 0)
    shortened = 0
    for seed in range(60):
        generator = Generator(seed)
        data = json.dumps(generator.mapping(KEYS[:4], 3), indent=2)
        flat = document(flat_map(generator.rng))
        edits = [SetKey(at(flat, "r"), ("m", "k" * width), "1") for width in (1, 7, 8, 12)]
        for source in (flat, document(layout(seed)), document(data, "a.tfvars.json")):
            edits += [edit for edit in additions(source, generator) if isinstance(edit, SetKey)][:3]
        for edit in outcome(edits)[0]:
            whole = Transaction()
            whole.apply([edit])
            preview = Preview([edit])
            assert preview.replacements == whole.replacements(), seed
            shortened += not preview._buffers
    assert shortened > 150


@pytest.fixture
def lexed(monkeypatch):
    lengths, lexer = [], text.Lexer
    monkeypatch.setattr(text, "Lexer", lambda code: lengths.append(len(code)) or lexer(code))
    return lengths


def test_previews_of_new_keys_read_a_large_map_once(lexed):
    source = document("m = {\n" + "".join(f"  key{n:03} = 1\n" for n in range(300)) + "}\n")
    for n in range(20):
        [[added]] = Preview([SetKey(source, ("m", f"n{n:02}"), "2")]).replacements.values()
        assert added.text == f"  n{n:02}    = 2\n"
    assert sum(lexed) < 2 * len(source.text)


def test_a_preview_is_not_made_again(lexed):
    source, transaction = document("a {\n  v = 1\n}\n\nb {\n  v = 1\n}\n"), Transaction()
    previews = [Preview((SetAttribute(at(source, name), "w", "2"),)) for name in "ab"]
    lexed.clear()
    for preview in previews:
        transaction.apply(preview.edits, preview)
    assert not lexed
    assert transaction.changes()[0].after.decode() == source.text.replace("1\n", "1\n  w = 2\n")


@pytest.mark.parametrize(
    "edit",
    [
        lambda block, n: SetKey(block, ("tags", f"k{n:03}"), "1"),
        lambda block, n: Append(block.at(block.node.body.attribute("l").value), f'"k{n:03}"'),
        lambda block, n: IgnoreChanges(block, (("tags", f"k{n:03}"),), f"Reason {n % 3}."),
    ],
)
def test_the_text_that_is_read_grows_linearly(lexed, edit):
    totals = []
    for count in (50, 200):
        source = document("r {\n  l = []\n}\n")
        lexed.clear()
        result = edited(source, *(edit(at(source, "r"), n) for n in range(count)))
        assert all(f"k{n:03}" in result for n in range(count))
        totals.append(sum(lexed))
    assert totals[1] < 5 * totals[0]
