"""Random edits of random data in random layouts. The same edits are made to the data, as the oracle."""

import json
import random
from dataclasses import dataclass, field

import pygohcl
import pytest

from codemod import edit
from codemod.syntax import Block, Site, comments, to_hcl
from tests.support.editing import document, formatted

SEEDS = range(400)
NAMES = ["a", "id", "name", "location", "a_rather_long_name", "größe"]
KEYS = [*NAMES, "example.org/tier", "for", "名"]


@dataclass(eq=False)
class Section:
    type: str
    attributes: dict = field(default_factory=dict)
    blocks: list = field(default_factory=list)


class Raw(str):
    """Code, as opposed to a string."""


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.serial = 0

    def scalar(self):
        self.serial += 1
        return self.rng.choice(
            [self.serial, f"s{self.serial}", f"# ]}}, {self.serial}", f"a\n b{self.serial}\n"]
        )

    def value(self, depth=2):
        kind = self.rng.randrange(4) if depth else 0
        if kind == 2:
            # Distinct items, since Append skips one that is there.
            items = [self.value(depth - 1) for _ in range(self.rng.randrange(4))]
            return [item for index, item in enumerate(items) if item not in items[:index]]
        return self.mapping(KEYS, depth - 1) if kind == 3 else self.scalar()

    def mapping(self, names, depth):
        return {name: self.value(depth) for name in self.rng.sample(names, self.rng.randrange(4))}

    def section(self, depth=2):
        self.serial += 1
        section = Section(f"b{self.serial}", self.mapping(NAMES, 2))
        section.blocks = [self.section(depth - 1) for _ in range(self.rng.randrange(depth + 1))]
        return section


class Printer:
    """Without a random source, it prints the plainest layout."""

    def __init__(self, rng=None):
        self.rng = rng
        self.unit = rng.choice(["  ", "    ", "\t"]) if rng else "  "
        self.noise = rng.choice([0, 0.1, 0.4]) if rng else 0
        self.serial = 0

    def maybe(self, chance):
        return self.rng is not None and self.rng.random() < chance

    def comment(self, *forms):
        self.serial += 1
        return self.rng.choice(forms) % self.serial if self.maybe(self.noise) else ""

    def inline(self):
        return self.comment(" /* i%d, ] */") if self.maybe(0.3) else ""

    def line(self, text, indent):
        above = "\n" * self.maybe(0.2) + self.comment(indent + "# a%d {\n", indent + "/* a%d\n} */\n")
        return above + indent + text + self.line_end(text)

    def line_end(self, text=""):
        return ("" if text.endswith("EOT") else self.comment(" # t%d }", " // t%d,", " /* t%d */")) + "\n"

    def tall(self, opener, lines, closer, indent):
        inner = indent + self.unit
        body = "".join(self.line(text, inner) for text in lines) + self.comment(inner + "# z%d\n")
        return opener + self.line_end() + body + indent + closer

    def value(self, value, indent, last_on_line=True):
        if isinstance(value, Raw):
            return value
        if isinstance(value, str) and value.endswith("\n") and last_on_line and self.maybe(0.7):
            return f"<<EOT\n{value}EOT"
        return self.collection(value, indent) if isinstance(value, list | dict) else to_hcl(value)

    def collection(self, value, indent):
        is_list, tall = isinstance(value, list), not self.maybe(0.45)
        inner = indent + self.unit * tall
        if is_list:
            items = [self.value(item, inner, tall) for item in value]
        else:
            sign, quoted = " : " if self.maybe(0.2) else " = ", self.maybe(0.3)
            keys = {key: key if key in NAMES and not quoted else f'"{key}"' for key in value}
            items = [keys[key] + sign + self.value(item, inner, tall) for key, item in value.items()]
        opener, closer = "[]" if is_list else "{}"
        if not tall:
            text = ", ".join(item + self.inline() for item in items) + "," * (bool(items) and self.maybe(0.1))
            return opener + self.inline() + text + closer
        commas = len(items) - self.maybe(0.4) if is_list or self.maybe(0.3) else 0
        for index in range(max(commas, 0)):
            items[index] += f"\n{inner}," * is_list if items[index].endswith("EOT") else self.inline() + ","
        return self.tall(opener, items, closer, indent)

    def section(self, section, indent):
        if not section.blocks and len(section.attributes) < 2 and self.maybe(0.6):
            items = [f" {name} = {self.value(v, indent, False)} " for name, v in section.attributes.items()]
            return f"{section.type} {{{self.inline()}{''.join(items)}}}"
        return self.tall(section.type + " {", self.items(section, indent + self.unit), "}", indent)

    def items(self, section, indent):
        items = [f"{name} = {self.value(value, indent)}" for name, value in section.attributes.items()]
        return items + [self.section(block, indent) for block in section.blocks]

    def file(self, root):
        return "".join(self.line(item, "") for item in self.items(root, ""))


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
                self.visit_body(block, site, node.body.items, here)
            else:
                self.options += [(here, self.remove, edit.Remove(site), section.attributes, node.name)]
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
    draft = edit.Draft()
    draft.apply(edits)
    changes = draft.changes()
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
def test_json_edits_make_only_the_intended_change(style):
    for seed in range(150):
        generator = Generator(seed)
        root = Section("", generator.mapping(NAMES, 3))
        source = document(json.dumps(root.attributes, **style), "terraform.tfvars.json")
        result, edits = run(generator, root, source)
        assert json.loads(result) == root.attributes, f"seed {seed}\n{source.text}\n{edits}\n{result}"
