import base64
import json
import pickle
from pathlib import Path

import pytest

from codemod.syntax import ParseError, parse
from codemod.syntax.errors import Fault
from codemod.syntax.lexer import Lexer
from codemod.syntax.parser import TABLES
from scripts.grammar_tables import tables_text
from tests.syntax.invariants import check_native

# The verdicts and lines come from `terraform fmt`.
LINES = (Path(__file__).parent / "data" / "syntax.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def error_for(source):
    with pytest.raises(ParseError) as caught:
        parse(source if isinstance(source, bytes) else source.encode())
    return caught.value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_verdict_and_line_are_terraforms(case):
    source = case["source"].encode() if "source" in case else base64.b64decode(case["source_b64"])
    assert check_native(source) == case["valid"]
    if not case["valid"]:
        assert error_for(source).line == case["line"]


@pytest.mark.parametrize(
    ("source", "valid"),
    [
        ("a = x[*\n]\n", False),
        ("a = x[\n*]\n", False),
        ("a = x[/*\n*/*]\n", True),
        ("a = (x[\n*\n])\n", True),
        ("a = x[for]\nb = true(1)\n", True),
        ("a = [for]\n", False),
        ("a = 1.e3\n", True),
        ("a = 1e99999999999\n", False),
        ('a = "\\U00110000"\n', False),
        ('a = "%{if a}%{else}%{else}%{endif}"\n', False),
        ("a = { b = 1 ~}\n", False),
        ("a = 1\nb {}\na = 2\n", False),
        ("a = <<E\nE \nb = 1 \n", True),
    ],
)
def test_corners_of_the_grammar(source, valid):
    assert check_native(source.encode()) == valid


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("a = \n", (1, 5), "expected an expression, found the end of the line"),
        ("a = [1 2]\n", (1, 8), 'expected "," or "]", found "2"'),
        ("a = { b c }\n", (1, 9), 'expected "=" or ":", found "c"'),
        ("a = b ? c\n", (1, 10), 'expected ":"'),
        ("x = 1\nb {\n  a = 1\n", (2, 3), 'this "{" is never closed: expected "}"'),
        ("a = f(1,\n", (1, 6), 'this "(" is never closed: expected ")"'),
        ("b {\n  a = 1\n  a = 2\n}\n", (3, 3), '"a" is set twice'),
        ('a = "x\n', (1, 7), 'expected a closing "'),
        ('a = "C:\\Users"\n', (1, 8), "invalid escape"),
        ("a = 1 /* b\n", (1, 7), "comment is never closed"),
        ("a = <<EOT\nx\n", (3, 1), "heredoc that starts on line 1 is never closed: expected EOT"),
        ("b { c {} }\n", (1, 7), "a block on one line cannot hold another block"),
        ("a = 3.63.0\n", (1, 5), "quote a version"),
        ("a = [\n<<<<<<< HEAD\n", (2, 1), "merge-conflict marker"),
        ("a = 1\r\n=======\r\n", (2, 1), "merge-conflict marker"),
        ("a = (1\n>>>>>>> topic\n", (2, 1), "merge-conflict marker"),
        ("a = \u201cx\u201d\n", (1, 5), "curly quote"),
        ("a\xa0= 1\n", (1, 2), "no-break space"),
        ("a = 1\rb = 2\r", (1, 6), "carriage return"),
        ("a = 1\n\0\0\0", (2, 1), "NUL"),
        ("a = b\u200b\n", (1, 6), "U+200B ZERO WIDTH SPACE"),
        (b'a = "caf\xe9"\n', (1, 9), "0xE9 is not valid here: expected the file to be saved as UTF-8"),
        ("\ufeffa = @\n", (1, 5), "U+0040"),
    ],
)
def test_errors_say_where_and_what(source, place, words):
    error = error_for(source)
    assert (error.line, error.column) == place
    assert words in error.message


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["UTF-16-LE", "UTF-16-BE", "UTF-32-LE", "UTF-32-BE"])
def test_wide_encodings_are_named(encoding, bom):
    assert encoding[:6] in error_for(f"{bom}# note\na = 1\n".encode(encoding)).message


def test_an_error_survives_pickling_and_printing():
    error = error_for(b"a = 1\r\nb = caf\xe9\r\n")
    error.path = Path("main.tf")
    copy = pickle.loads(pickle.dumps(error))
    assert vars(copy) == vars(error)
    assert copy.source_line == "b = caf?"
    assert str(copy).startswith("main.tf:2:8: the byte 0xE9")


def test_the_tables_match_the_grammar():
    assert TABLES.read_text(encoding="utf-8") == tables_text(), "run `make tables`"


def test_the_lexer_on_its_own_refuses_a_stray_closer():
    with pytest.raises(Fault, match="closes nothing"):
        list(Lexer("a = 1]").tokens())
