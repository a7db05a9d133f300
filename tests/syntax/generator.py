"""Random valid HCL in awkward layouts, and random damage to it."""

import re

NAMES = ["a", "b", "var", "x-1", "_y", "e1", "in", "if", "else", "endfor", "null", "true", "format", "größe"]
NUMBERS = ["0", "7", "007", "1.5", "2e3", "1.5E-2"]
OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
TEXT = ["a", " ", "b c", "#", "//", "/*", "{", "}", "$ ", "% ", "$${", "%%{", "$$${", "é", "<<E", "'", "\t"]
ESCAPES = ["\\n", '\\"', "\\\\", "\\u00e9", "\\U0001F600"]
LINE_ENDS = ["\n"] * 6 + ["\r\n", "\n\n", ' # c " {\n', "// }\r\n", " /* c */\n"]
DAMAGE = [
    *"{}[]()\"\\$%#/*<>=,.:?!~-&|@' \t\r\n01ae",
    *[
        "${",
        "%{",
        "~}",
        "/*",
        "*/",
        "=>",
        "...",
        "::",
        ".*",
        "[*]",
        ".0",
        "<<E\n",
        "\nE\n",
        "\xa0",
        "é",
        "\\u",
    ],
    *["for ", " in ", " if ", "%{else}", "%{endif}", "\na = 1\n", "\nb {\n", "\n}\n"],
]


class Generator:
    """`oddity` is the chance of each unusual choice. Plainer code reaches more of the recognizer."""

    def __init__(self, random, oddity):
        self.random = random
        self.oddity = oddity
        self.pick = random.choice

    def odd(self):
        return self.random.random() < self.oddity

    def some(self, make, most=3):
        return [make() for _ in range(self.random.randint(0, most))]

    def name(self):
        return self.pick(NAMES if self.odd() else NAMES[:-1])

    def gap(self, free=False):
        if free and self.random.random() < 0.25:
            return self.pick(LINE_ENDS if self.odd() else LINE_ENDS[:-1])
        return self.pick(["\t", " /* c\n */ "] if self.odd() else ["", " "])

    def file(self):
        text = ("\ufeff" if self.odd() else "") + self.body(2)
        return text + self.pick(["", "", "# end", "z = 1", "z {}", "  "])

    def body(self, depth):
        names = dict.fromkeys(self.some(self.name))
        items = [self.attribute(name) for name in names] + self.some(lambda: self.block(depth - 1), depth)
        self.random.shuffle(items)
        return "".join(self.gap(True) + item + self.pick(LINE_ENDS) for item in items)

    def attribute(self, name):
        value = self.heredoc(1) if self.random.random() < 0.1 else self.expression(2)
        return f"{name}{self.gap()}={self.gap()}{value}"

    def block(self, depth):
        labels = self.some(lambda: self.pick([self.name(), '"l"', '"a\\"$${"' if self.odd() else '"a b"']), 2)
        inside = self.pick(
            ["", f" a = {self.expression(1)} ", *[self.pick(LINE_ENDS) + self.body(depth)] * 3]
        )
        return " ".join([self.name(), *labels]) + self.gap() + "{" + inside + "}"

    def expression(self, depth, free=False):
        code = self.operand(depth, free)
        while self.random.random() < 0.2:
            code += f"{self.gap(free)} {self.pick(OPERATORS)} {self.gap(free)}{self.operand(depth, free)}"
        if depth and self.random.random() < 0.15:
            code += f"{self.gap(free)}?{self.inner(depth, free)}:{self.inner(depth, free)}"
        return code

    def inner(self, depth, free=True):
        return self.gap(free) + self.expression(depth - 1, free) + self.gap(free)

    def operand(self, depth, free):
        sign = self.pick(["-", "!", "!-"]) if self.random.random() < 0.1 else ""
        if self.random.random() < 0.2:
            return sign + self.pick(NUMBERS)
        terms = [self.call, self.tuple, self.object, self.loop, self.string, self.string, self.parenthesized]
        term = self.pick(terms)(depth) if depth and self.random.random() < 0.6 else self.name()
        return sign + term + "".join(self.some(lambda: self.step(depth, free), 2))

    def step(self, depth, free):
        index = f"[{self.inner(depth)}]" if depth else "[0]"
        step = self.pick([f".{self.name()}", ".a", ".0.a", "[*]", ".*.a[0]", index])
        return self.gap(free) + step if self.odd() else step

    def parenthesized(self, depth):
        return f"({self.heredoc(depth) + self.gap() if self.odd() else self.inner(depth)})"

    def call(self, depth):
        arguments = ",".join(self.some(lambda: self.inner(depth)))
        end = self.pick(["", ",", " ..."]) if arguments else ""
        return f"{self.pick([self.name(), 'provider::p::f'])}({arguments}{end}{self.gap(True)})"

    def tuple(self, depth):
        items = ",".join(self.some(lambda: self.inner(depth)))
        return f"[{items}{self.pick(['', ',']) if items else ''}{self.gap(True)}]"

    def object(self, depth):
        def pair():
            key = self.pick([self.name(), '"k"', "1", f"({self.inner(depth)})", '"${k}"'])
            return f"{key}{self.gap()}{self.pick('=:')}{self.inner(depth, False)}"

        pairs = "".join(each + self.pick([", ", ",\n", *LINE_ENDS]) for each in self.some(pair))
        return "{" + self.gap(True) + pairs + self.pick(["", pair()]) + "}"

    def loop_head(self, depth):
        return f"for {self.pick(['v', 'k, v', 'in', 'for,if'])} in {self.inner(depth)}"

    def loop(self, depth):
        head = f"{self.gap(True)}{self.loop_head(depth)}:{self.inner(depth)}"
        condition = self.pick(["", f" if {self.inner(depth)}"])
        if self.random.random() < 0.5:
            return f"[{head}{condition}]"
        return f"{{{head}=>{self.inner(depth)}{self.pick(['', ' ...'])}{condition}}}"

    def sequence(self, sign, code):
        return f"{sign}{{{'~' * self.odd()}{code}{'~' * self.odd()}}}"

    def template(self, depth, text):
        def piece():
            if not depth or self.random.random() < 0.6:
                return self.pick(text)
            if not self.odd():
                return self.sequence("$", self.inner(depth))
            loop = [self.loop_head(depth), "endfor"]
            directives = self.pick([loop, [f"if {self.inner(depth)}", *self.pick([[], ["else"]]), "endif"]])
            return "".join(self.sequence("%", each) + self.template(depth - 1, text) for each in directives)

        return "".join(self.some(piece, 4))

    def string(self, depth):
        return f'"{self.template(depth, TEXT + ESCAPES)}"'

    def heredoc(self, depth):
        body = self.template(depth, [*TEXT, '"', "\\", "\n", "\n  ", "\r\n", "\nEE\n", "\n E;"])
        line_end = self.pick(["\n", "\r\n"])
        return f"<<{self.pick(['', '-'])}E{line_end}{body}\n{self.pick(['E', '  E', 'E '])}{line_end}"


def generate(random):
    return Generator(random, random.choice([0, 0, 0.05, 0.3])).file()


def mutate(random, text):
    pieces = re.findall(r"\w+|[\s\S]", text) or [""]
    for _ in range(random.choice([1, 1, 1, 2])):
        index = random.randrange(len(pieces))
        damage = random.choice(DAMAGE)
        pieces[index] = random.choice(
            ["", damage, pieces[index] + damage, pieces[index] * 2, random.choice(pieces)]
        )
    return "".join(pieces)
