"""Large and hostile input. The caps are far above linear cost and far below quadratic cost."""

import subprocess
import sys
from pathlib import Path

import pytest

from codemod.syntax import MAX_FILE_BYTES, MAX_NESTING, Document, ParseError, Visitor, parse, render, walk
from tests.syntax.invariants import check_json, check_native

NESTINGS = {
    "parentheses": lambda n: "a = " + "(" * n + "1" + ")" * n,
    "tuples": lambda n: "a = " + "[" * n + "]" * n,
    "objects": lambda n: "a = " + "{a=" * n + "1" + "}" * n,
    "templates": lambda n: "a = " + '"${' * n + "1" + '}"' * n,
    "heredocs": lambda n: "a = " + "<<E\n${" * n + "1" + "}\nE\n" * n,
    "directives": lambda n: 'a = "' + "%{if a}" * n + "%{endif}" * n + '"',
    "blocks": lambda n: "b {\n" * n + "}\n" * n,
}
LONG = 10_000
VALID = {
    "operators": lambda: "a = 1" + " || b * 2" * LONG,
    "conditionals": lambda: "a = " + "b ? 1 : " * LONG + "b ? " * LONG + "1" + " : 2" * LONG,
    "negations": lambda: "a = " + "!" * 5 * LONG + "b",
    "steps": lambda: "a = b" + ".c[0]" * LONG + "[*].d" * LONG,
    "list": lambda: "a = [\n" + '  "item",\n' * 100_000 + "]",
    "heredoc": lambda: "a = <<-E\n" + "  word\n  ${b} c\n" * 25_000 + "E\n",
    "resources": lambda: "".join(f'resource "t" "n{n}" {{\n  a = 1\n}}\n' for n in range(20_000)),
    "largest": lambda: ('a = "' + "$" * 10**6 + '"\n' + "#\n" * 10**6).ljust(MAX_FILE_BYTES),
    "digits": lambda: "a = " + "9" * 1_000_000,
}
INVALID = {
    "comments": lambda: "b {\n" + "/* a\n" * 500_000,
    "strings": lambda: "b {\n" + 'a = "b\n' * 500_000,
    "interpolations": lambda: "b {\na = " + '"${' * 500_000,
    "heredocs": lambda: "b {\n" + "a = <<E\n" * 500_000,
    "brackets": lambda: "a = " + "[" * 5_000_000,
    "too large": lambda: " " * (MAX_FILE_BYTES + 1),
}


@pytest.mark.parametrize("name", NESTINGS)
def test_nesting_is_accepted_up_to_the_limit(name):
    assert check_native(NESTINGS[name](MAX_NESTING).encode())
    with pytest.raises(ParseError, match="limit of 200 levels"):
        Document(Path("a.tf"), NESTINGS[name](MAX_NESTING + 1).encode()).check()


def test_json_nesting():
    def nested(levels, core="1"):
        return ('{"locals":' * levels + core + "}" * levels).encode()

    assert check_json(nested(MAX_NESTING), "a.tf.json")
    with pytest.raises(ParseError, match="limit of 200 levels"):
        Document(Path("a.tf.json"), nested(MAX_NESTING + 1)).check()
    with pytest.raises(ParseError, match="limit of 200 levels"):
        Document(Path("a.tf.json"), nested(MAX_NESTING, '"' + '${\\"' * 500 + '"')).check()


def exercise(source):
    document = Document(Path("a.tf"), source)
    for entry in document.outline:
        item = document.item(entry)
        assert render(item) == source[entry.start : entry.end]
        assert all(document.position(node.start) <= document.position(node.end) for node in walk(item))
    Visitor().visit(item)
    document.check()


def refuse(source):
    for action in (lambda each: parse(each.data), lambda each: each.outline, Document.check):
        with pytest.raises(ParseError):
            action(Document(Path("a.tf"), source))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize("name", [*VALID, "invalid"])
def test_large_input_stays_within_caps_on_memory_and_time(name):
    command = [sys.executable, "-m", "tests.syntax.test_limits", name]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    if sys.argv[1] in VALID:
        exercise(VALID[sys.argv[1]]().encode())
    else:
        for make in INVALID.values():
            refuse(make().encode())
