"""An edit that sees only a part of its piece gives what it gives when it sees all, and reads little."""

import json

import pytest

from codemod import edit
from codemod.edit import folding, sheet, tails, workpiece
from codemod.edit.alignment import aligned
from codemod.syntax import Attribute, Block, Expression, Object, Site, Template, Tuple, walk
from tests.edit.layouts import Generator, Printer
from tests.support.editing import at, document, edited

CODES = ["1", '"é"', "a ? 1 : 2", "[]", "[\n  1,\n]", "{ a = 1 }", "f({\n  a = 1\n})", "<<EOT\nhi\nEOT"]
BLOCKS = ["x {}", "x {\n  a = 1\n}", "lifecycle {}", "v0 {}"]
SURROUNDINGS = [("f(", ")"), ("[\n  ", ",\n]"), ("", " + 1")]
JSON_STYLES = [{"indent": 2}, {"indent": "\t", "ensure_ascii": False}, {}, {"separators": ",:"}]


def large_values(generator, count, depth):
    def value():
        kind = generator.rng.randrange(3) if depth else 0
        members = large_values(generator, generator.rng.randrange(6), depth - 1) if kind else {}
        return (generator.scalar(), members, list(members.values()))[kind]

    return {f"v{number}" + "_" * generator.rng.randrange(3): value() for number in range(count)}


def hcl_source(generator):
    rng, root = generator.rng, generator.section()
    for section in (root, *root.blocks):
        section.attributes |= large_values(generator, rng.randrange(5), 2)
    text = Printer(rng).file(root)
    text = aligned(text) if rng.random() < 0.6 else text
    return document(text.replace("\n", "\r\n") if rng.random() < 0.1 else text)


def json_source(generator):
    values = large_values(generator, generator.rng.randrange(6), 2)
    return document(json.dumps(values, **generator.rng.choice(JSON_STYLES)), "terraform.tfvars.json")


def random_edit(rng, source, node):
    """None stands for the top level."""
    site, name = Site(source, node) if node else source, f"v{rng.randrange(20)}"
    code = rng.choice([rng.choice(CODES), f'"{name}"'])
    set_key = edit.SetKey(site, (name, "v1")[: rng.randint(1, 2)], code)
    if node is None:
        return set_key
    if isinstance(node, Attribute):
        return edit.Remove(site)
    if isinstance(node, Block):
        block, ignore = rng.choice(BLOCKS), edit.IgnoreChanges(site, ((name,),))
        others = [edit.InsertAfter(site, block), edit.WrapDynamic(site, "[1]"), edit.Remove(site)]
        return rng.choice([set_key, ignore, edit.InsertBlock(site, block)] * 3 + others)
    edits = [edit.Replace(site, code), edit.Surround(site, *rng.choice(SURROUNDINGS))]
    if isinstance(node, Tuple):
        order = tuple(rng.sample(range(len(node.items)), len(node.items)))
        edits += [edit.Append(site, code)] * 20 + [edit.RemoveItem(site, 0), edit.Reorder(site, order)]
    if isinstance(node, Object):
        edits += [set_key] * 20 + [edit.RemoveItem(site, "v0")]
    return rng.choice(edits)


def random_edits(rng, source):
    nodes = [node for entry in source.outline for node in walk(source.item(entry))]
    targets = [None, *(node for node in nodes if isinstance(node, Attribute | Block | Expression))]
    holders = [node for node in targets if isinstance(node, Block | Object | Tuple | None)]
    pools = [targets, holders, [rng.choice(holders)]]
    chosen = rng.choices(pools, weights=[1, 1, rng.choice([0, 8])], k=10)
    return [random_edit(rng, source, rng.choice(pool)) for pool in chosen]


def see_all(monkeypatch):
    monkeypatch.setattr(workpiece.Workpiece, "_views", lambda *_: ())
    monkeypatch.setattr(workpiece, "plain_swap", lambda *_: None)
    monkeypatch.setattr(sheet, "_made_first", sheet._made_first.__wrapped__)


def story(edits):
    """What the draft says to each edit, and what it holds afterwards."""
    draft, told = edit.Draft(), []
    for each in edits:
        try:
            told.append((draft.apply([each]), draft.replacements()))
        except edit.EditError as error:
            told.append((type(error), error.message))
    return told


@pytest.mark.parametrize("make_source", [hcl_source, json_source])
def test_folds_change_no_result_and_no_refusal(monkeypatch, make_source):
    monkeypatch.setattr(folding, "LEAST", 0)
    monkeypatch.setattr(tails, "MOST", 3)
    for seed in range(100):
        generator = Generator(seed)
        edits = random_edits(generator.rng, make_source(generator))
        folded = story(edits)
        with monkeypatch.context() as patch:
            see_all(patch)
            assert folded == story(edits), seed


def test_a_swap_of_strings_gives_what_the_long_way_gives(monkeypatch):
    swapped, swaps = workpiece.Workpiece._swapped, []
    monkeypatch.setattr(
        workpiece.Workpiece, "_swapped", lambda *given, **named: swaps.append(1) or swapped(*given, **named)
    )
    for seed in range(60):
        generator = Generator(seed)
        rng, source = generator.rng, hcl_source(generator)
        nodes = [node for entry in source.outline for node in walk(source.item(entry))]
        strings = [Site(source, node) for node in nodes if isinstance(node, Template)] * 2
        edits = random_edits(rng, source)[:5]
        edits += [edit.Replace(site, rng.choice(['""', '"a b"', site.text])) for site in strings]
        rng.shuffle(edits)
        quick = story(edits)
        with monkeypatch.context() as patch:
            see_all(patch)
            assert quick == story(edits), seed
    assert len(swaps) > 20


def lines(pattern):
    return "".join(pattern.format(number) + "\n" for number in range(100, 300))


def appends(value):
    source = document(f"r {{\n  v = {value}\n}}\n")
    target = at(source, "[", Tuple)
    return source, [edit.Append(target, f'"new{number}"') for number in range(100)]


def json_keys(**style):
    values = {"map": {f"k{number}": {"a": number} for number in range(50)}, "a": 1, "b": 2}
    source = document(json.dumps(values, **style), "terraform.tfvars.json")
    paths = [keys for number in range(50) for keys in (("map", f"k{number}", "new"), (f"new{number}",))]
    return source, [edit.SetKey(source, keys, "[1]") for keys in paths]


def one_line_entries(pattern):
    source = document(f"map = {{\n{lines(pattern)}}}\n", "terraform.tfvars")
    items = source.item(source.outline[0]).value.items
    return source, [edit.Replace(Site(source, item.value), "[1]") for item in items]


def beside(code):
    source = document(f"r {{\n  a = 1\n\n{code}}}\n")
    block = at(source, "r {")
    return source, [edit.IgnoreChanges(block, (("a",),)), edit.SetAttribute(block, "b", "2")]


SHAPES = {
    "tall list": lambda: appends("[\n" + lines("    {},") + "  ]"),
    "wide list": lambda: appends(str(list(range(300)))),
    "empty list": lambda: appends("[]"),
    "tall JSON": lambda: json_keys(indent=2),
    "wide JSON": json_keys,
    "one-line entries": lambda: one_line_entries("  k{} = {{ a = 1 }}"),
    "quoted keys": lambda: one_line_entries('  "k{}" = 1,'),
    "heredoc": lambda: beside("  v = <<EOT\n" + lines("${{var.v{}}}") + "EOT\n"),
    "nested block": lambda: beside("  n {\n" + lines("    v{} = 1") + "  }\n"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_no_edit_sees_much_of_a_large_piece(monkeypatch, shape):
    source, edits = SHAPES[shape]()
    perform, seen = workpiece.perform, []
    monkeypatch.setattr(
        workpiece, "perform", lambda piece, each: seen.append(piece.page.text) or perform(piece, each)
    )
    result = edited(source, *edits)
    assert max(map(len, seen)) < 300
    see_all(monkeypatch)
    assert result == edited(source, *edits) != source.text


@pytest.mark.parametrize("code", ['"new3"', "150"])
def test_an_item_that_is_folded_away_is_not_added_again(code):
    source, edits = appends(str(list(range(300))))
    # With a blank it is another edit, and still the same item.
    assert edited(source, *edits, edit.Append(edits[0].target, f" {code}")) == edited(source, *edits)


def test_an_item_may_have_the_name_of_a_stand_in():
    source, [first, *_] = appends(str(list(range(300))))
    name = f"{folding.STAND_IN}0"
    assert edited(source, edit.Append(first.target, name)) == source.text.replace("]", f", {name}]")


def test_a_second_draft_makes_the_same_edit_without_the_work(monkeypatch):
    source, [first, second, *_] = appends("[]")
    assert edited(source, first, second) == source.text.replace("[]", '["new0", "new1"]')
    monkeypatch.delattr(workpiece, "perform")
    assert edited(source, first) == source.text.replace("[]", '["new0"]')
