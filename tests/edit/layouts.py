"""Random data, and its code in random layouts."""

import random
from dataclasses import dataclass, field

from codemod.syntax import to_hcl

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
