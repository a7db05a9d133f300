"""The two shortcuts for many edits give what the edits give singly, and read less."""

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


@pytest.fixture
def lexed(monkeypatch):
    lengths, lexer = [], text.Lexer
    monkeypatch.setattr(text, "Lexer", lambda code: lengths.append(len(code)) or lexer(code))
    return lengths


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
