"""Random edits of random data in random layouts. The same edits are made to the data, as the oracle."""

import json
import random
import re

import pygohcl
import pytest

from codemod import edit
from codemod.syntax import Block, Site, comments, to_hcl
from tests.edit.layouts import KEYS, NAMES, Generator, Printer, Raw, Section
from tests.support.editing import document, edited, formatted

SEEDS = range(400)
ONE_LINE_BLOCK = re.compile(r"b\d+ \{.* = ")


class Editor:
    """Picks edits, and makes each in the data too."""

    def __init__(self, generator, source, root):
        self.new, self.rng, self.source = generator, generator.rng, source
        self.options = []
        self.visit_body(root, source, [source.item(entry) for entry in source.outline], ())

    def visit_body(self, section, target, nodes, path):
        self.options += [(path, self.set_member, target, section.attributes, NAMES)]
        if not self.source.is_json:
            self.options += [(path, self.insert_block, target, section)]
        if path:
            self.options += [(path, self.ignore, target, section)]
        for node in nodes:
            site, here = Site(self.source, node), (*path, node)
            if isinstance(node, Block):
                block = next(each for each in section.blocks if each.type == node.type)
                moves = [self.remove_block, self.insert_after, self.wrap][: 3 if path else 2]
                self.options += [(here, move, site, section.blocks, block) for move in moves]
                if path:
                    self.options += [
                        (here, self.rename_block, site, block),
                        (path, self.to_attribute, target, section, block),
                    ]
                self.visit_body(block, site, node.body.items, here)
            else:
                self.options += [(here, self.remove, edit.Remove(site), section.attributes, node.name)]
                self.options += [(path, self.rename, site, section.attributes)]
                if path:
                    self.options += [(path, self.to_block, site, section)]
                self.visit_value(section.attributes, node.name, node.value, here)

    def visit_value(self, holder, key, node, path):
        site, value = Site(self.source, node), holder[key]
        self.options += [(path, self.replace, site, holder, key)]
        if not self.source.is_json:
            self.options += [(path, self.surround, site, holder, key)]
        if isinstance(value, list):
            self.options += [(path, self.append, site, value), (path, self.reorder, site, value)] * 2
            for index, item in enumerate(node.items):
                self.options += [(path, self.remove, edit.RemoveItem(site, index), value, index)]
                self.visit_value(value, index, item, (*path, item))
        elif isinstance(value, dict):
            self.options += [(path, self.set_member, site, value, KEYS)] * 2
            for item in node.items:
                self.options += [
                    ((*path, item), self.remove, edit.RemoveItem(site, item.name), value, item.name)
                ]
                self.options += [(path, self.rename, site.at(item), value)]
                self.visit_value(value, item.name, item.value, (*path, item))

    def pick(self):
        """Up to three edits, none within another's target."""
        paths = []
        for path, move, *arguments in self.rng.choices(self.options, k=self.rng.randint(1, 3)):
            if not any(path[: len(other)] == other[: len(path)] for other in paths):
                paths.append(path)
                yield move(*arguments)

    def set_member(self, target, mapping, names):
        name, value = self.rng.choice(names), self.new.value()
        inner = [] if name in mapping else self.rng.sample(KEYS, self.rng.randrange(3))
        mapping[name] = value
        for key in reversed(inner):
            mapping[name] = {key: mapping[name]}
        if names is NAMES and not inner:
            return edit.SetAttribute(target, name, to_hcl(value))
        return edit.SetKey(target, (name, *inner), to_hcl(value))

    def insert_block(self, target, section):
        section.blocks.append(self.new.section(1))
        return edit.InsertBlock(target, Printer().section(section.blocks[-1], ""))

    def insert_after(self, site, blocks, _):
        blocks.append(self.new.section(1))
        return edit.InsertAfter(site, Printer().section(blocks[-1], ""))

    def remove_block(self, site, blocks, block):
        blocks.remove(block)
        return edit.Remove(site)

    def wrap(self, site, blocks, block):
        content = Section("content", block.attributes, block.blocks)
        blocks[blocks.index(block)] = Section(f'dynamic "{block.type}"', {"for_each": [1]}, [content])
        return edit.WrapDynamic(site, "[1]")

    def ignore(self, site, section):
        names = self.rng.sample(NAMES, self.rng.randint(1, 3))
        section.blocks.append(Section("lifecycle", {"ignore_changes": [Raw(name) for name in names]}))
        return edit.IgnoreChanges(site, tuple((name,) for name in names))

    def fresh_name(self):
        self.new.serial += 1
        return self.rng.choice(["n", "a_much_longer_name_than_any_"]) + str(self.new.serial)

    def rename(self, site, mapping):
        name = self.fresh_name()
        mapping[name] = mapping.pop(site.node.name)
        return edit.Rename(site, name)

    def rename_block(self, site, block):
        block.type = self.fresh_name()
        return edit.Rename(site, block.type)

    def to_attribute(self, target, section, block):
        def data(each):
            return each.attributes | {inner.type: [data(inner)] for inner in each.blocks}

        name, is_list = self.fresh_name(), self.rng.random() < 0.5
        argument = next(iter(block.attributes)) if len(block.attributes) == 1 and not block.blocks else None
        value = block.attributes[argument] if argument else data(block)
        section.blocks.remove(block)
        section.attributes[name] = [value] if is_list else value
        return edit.BlockToAttribute(target, block.type, name, argument, is_list)

    def to_block(self, site, section):
        name, value = self.fresh_name(), section.attributes.pop(site.node.name)
        if isinstance(value, dict) and value.keys() <= set(NAMES):
            section.blocks.append(Section(name, value))
            return edit.AttributeToBlock(site, name)
        is_list = isinstance(value, list)
        section.blocks += [Section(name, {"v": each}) for each in (value if is_list else [value])]
        return edit.AttributeToBlock(site, name, "v", is_list)

    def remove(self, intent, holder, key):
        del holder[key]
        return intent

    def replace(self, site, holder, key):
        holder[key] = self.new.value()
        return edit.Replace(site, to_hcl(holder[key]))

    def surround(self, site, holder, key):
        holder[key] = [holder[key], 0]
        return edit.Surround(site, *self.rng.choice([("[", ", 0]"), ("[\n  ", ",\n  0,\n]")]))

    def append(self, site, items):
        value = self.new.value(1)
        items += [value] * (value not in items)
        return edit.Append(site, to_hcl(value))

    def reorder(self, site, items):
        order = self.rng.sample(range(len(items)), len(items))
        items[:] = [items[index] for index in order]
        return edit.Reorder(site, tuple(order))


def sample(seed):
    generator = Generator(seed)
    return generator, generator.section()


def run(generator, root, source):
    """The edited text and the edits. `root` is changed in step."""
    edits = list(Editor(generator, source, root).pick())
    transaction = edit.Transaction()
    transaction.apply(edits)
    changes = transaction.changes()
    return (changes[0].after.decode() if changes else source.text), edits


def meaning(text):
    return pygohcl.loads(text.replace("\r\n", "\n") + "\n")


def layout(seed):
    rng = random.Random(seed)
    text = Printer(rng).file(sample(seed)[1])
    return text.removesuffix("\n") if rng.random() < 0.2 and not text.endswith("EOT\n") else text


def check_edit(seed, text):
    generator, root = sample(seed)
    result, edits = run(generator, root, document(text))
    story = f"seed {seed}\n{text}\n{edits}\n{result}"
    assert meaning(result) == meaning(Printer().file(root)), story
    assert sorted(each.text for each in comments(result)) == sorted(each.text for each in comments(text)), (
        story
    )
    return result


def test_every_edit_in_any_layout_makes_only_the_intended_change():
    for seed in SEEDS:
        check_edit(seed, layout(seed))


def test_an_entry_that_is_edited_by_itself_gives_the_same_result(monkeypatch, tmp_path):
    clean = formatted(tmp_path / "before", [layout(seed) for seed in SEEDS])
    expected = [check_edit(seed, text) for seed, text in zip(SEEDS, clean, strict=True)]
    monkeypatch.setattr(edit.boundaries, "LARGE", 0)
    for seed in SEEDS:
        result = check_edit(seed, clean[seed])
        # An edit of the whole item also opens up a block that starts on one line, though it need not.
        if len(ONE_LINE_BLOCK.findall(result)) <= len(ONE_LINE_BLOCK.findall(expected[seed])):
            assert result == expected[seed], seed
        check_edit(seed, layout(seed))


def test_references_labels_and_ignored_paths_are_renamed_in_any_layout():
    def printed(seed, name):
        root = sample(seed)[1]
        lifecycle = Section("lifecycle", {"ignore_changes": [Raw("a"), Raw(f"{name}[0].b")]})
        references = [Raw(form % name) for form in ("x.%s", 'x["%s"]', "x[*].%s", 'lookup(x, "%s")')]
        block = Section(f'resource "t" "{name}"', {"name": references, "id": 1}, [*root.blocks, lifecycle])
        return Printer(random.Random(seed)).file(Section("", {}, [block]))

    for seed in range(100):
        source = document(printed(seed, "old"))
        top = Site(source, source.item(source.outline[0]))
        steps = [edit.RenameStep(top.at(each), "new") for each in top.node.body.attribute("name").value.items]
        edits = [*steps, edit.Relabel(top, name="new"), edit.RenameIgnored(top, ("old",), ("new",))]
        assert edited(source, *edits) == printed(seed, "new"), seed


def test_a_crlf_copy_gets_the_same_edit():
    for seed in SEEDS:
        # The line ends of a heredoc are part of its value, so the edits would differ.
        if "\n" in (text := layout(seed)) and "EOT" not in text:
            expected = check_edit(seed, text).replace("\n", "\r\n")
            assert check_edit(seed, text.replace("\n", "\r\n")) == expected, seed


def test_formatted_input_stays_formatted(tmp_path):
    clean = formatted(tmp_path / "before", [layout(seed) for seed in SEEDS])
    results = [check_edit(seed, text) for seed, text in zip(SEEDS, clean, strict=True)]
    for seed, result, expected in zip(SEEDS, results, formatted(tmp_path / "after", results), strict=True):
        assert result == expected, seed


@pytest.mark.parametrize(
    "style", [{"indent": 2}, {"indent": "\t"}, {"indent": 4, "ensure_ascii": False}, {}, {"separators": ",:"}]
)
@pytest.mark.parametrize("large", [0, 10_000])
def test_json_edits_make_only_the_intended_change(monkeypatch, style, large):
    monkeypatch.setattr(edit.boundaries, "LARGE", large)
    for seed in range(150):
        generator = Generator(seed)
        root = Section("", generator.mapping(NAMES, 3))
        source = document(json.dumps(root.attributes, **style), "terraform.tfvars.json")
        result, edits = run(generator, root, source)
        assert json.loads(result) == root.attributes, f"seed {seed}\n{source.text}\n{edits}\n{result}"
