"""Values on the edge of what is recognized and read in one step get the parser's verdict and tree."""

from random import Random

from tests.syntax.invariants import check_native

ATOMS = ["a", "a.b", "a-b.if", "for", "if", "true", "0", "12", "1.5", "1e3", "a.0", "{}", "[]", "é"]
ATOMS += ['""', '"x"', '"a]"', '"(,"', '"#"', '"${a.b}"', '"\\""', '"\\\\"', '"{"', '"$"', '"é"']
GAPS = ["", "", "", " ", "\n", "\n  ", "\r\n", "\t", " # )\n", "/**/"]
SLIPS = [*'()[]{},.=:*-?"', "...", "\n", " ", "\r", "for"]
HOSTS = [
    "x = @\n",
    "b {\n  x = @\n}\n",
    'b "l" {\n  x = @\n  x = @\n}\n',
    'b "l" "m" {\n  x = @\n  y = @ # c\n}',
]
HOSTS += [
    "x = {\n  k = @\n  l = @, m = @ }\n",
    "x = {\n  k = {\n    for = @\n  }\n  l = {\n    k = @\n  }@\n}\n",
]
HOSTS += ["x = {\n  k = {\n    l = @\n  },\n  m = {\r\n    (l) = @\r\n  } # c\n}\n", "b { x = @ }\n"]


def value(rng, depth=2):
    kind = rng.randrange(5) if depth else 0
    if kind < 2:
        return rng.choice(ATOMS)
    if kind == 2:
        return f"{value(rng, depth - 1)}[{value(rng, depth - 1)}]" + rng.choice(["", ".c", "[0]", ".*"])
    items = [rng.choice(GAPS) + value(rng, depth - 1) + rng.choice(GAPS) for _ in range(rng.randrange(4))]
    inside = ",".join(items) + rng.choice(["", "", ",", ",\n"])
    return f"[{inside}]" if kind == 3 else f"{rng.choice(['f', 'if', 'for'])}({inside})"


def source(seed):
    rng = Random(seed)
    first, *rest = rng.choice(HOSTS).split("@")
    text = first + "".join(value(rng) * (rng.random() < 0.95) + piece for piece in rest)
    if rng.random() < 0.4:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(SLIPS) + text[at + rng.randrange(2) :]
    return text.encode()


def test_the_shortcuts_agree_with_the_parser():
    verdicts = [check_native(source(seed)) for seed in range(3000)]
    assert 600 < sum(verdicts) < 2400
