import random
import re

import pytest

from codemod.syntax import quote
from codemod.terraform import functions as library
from codemod.terraform.eval.passing_functions import PASSING
from tests.support.console import ERROR, UNKNOWN, by_console, by_evaluator, table
from tests.terraform.random_expressions import compare

AGREED = table("agreed.txt")
DECLARED_UNKNOWN = table("unknown.txt")
EXPRESSIONS = AGREED + DECLARED_UNKNOWN


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    return dict(zip(EXPRESSIONS, by_console(EXPRESSIONS, tmp_path_factory.mktemp("console")), strict=True))


@pytest.fixture(scope="module")
def evaluator(tmp_path_factory):
    return dict(zip(EXPRESSIONS, by_evaluator(EXPRESSIONS, tmp_path_factory.mktemp("module")), strict=True))


def test_gives_what_the_console_gives(console, evaluator):
    differences = [
        f"{expression} is {console[expression]}, not {evaluator[expression]}"
        for expression in AGREED
        if evaluator[expression] != console[expression]
    ]
    assert not differences, "\n".join(differences)


def test_declares_unknown_what_it_cannot_be_sure_of(console, evaluator):
    assert [expression for expression in DECLARED_UNKNOWN if evaluator[expression] != UNKNOWN] == []
    assert [expression for expression in DECLARED_UNKNOWN if console[expression] == ERROR] == []


def test_every_function_is_compared_on_a_call_that_succeeds(console):
    succeeding = " ".join(expression for expression in AGREED if console[expression] != ERROR)
    assert {*library.by_name(), *PASSING} - set(re.findall(r"(\w+)\(", succeeding)) == set()


def test_random_expressions_have_the_values_types_and_errors_of_the_console(tmp_path):
    verdicts, differences = compare(1, 2000, tmp_path)
    assert not differences, "\n".join(differences)
    assert verdicts["value", "unknown"] < 100


PARTS = r"""a a a b b b A B 1 é - _ . ^ $ | | * * + + ? ? ( ) ] { \
    (a) (a|ab) (b+) (a*) (?:a|b) (|a) ((a)|b) (?P<n>.) (?i) (?m) (?s) (?U) (?-i) (?i:a) (?= (?<!a)
    {2} {1,} {0,2} {,2} {2,1} {0} {01} {1001} *? [ab] [^a] []a] [a-] [b-a] [ [^ [\d-b] [a-\d] [\b] [A-b]
    [[:upper:]] [[:^lower:]] [[:punct:]] [[:no:]] [^\W_] \d \D \s \S \w \W \b \B \A \z \Z \n \. \_ \1 \141
    \x41 \x{e9} \x4 \Qa.\E \Q \E \pL \p{Lu} \PL \e"""


def jumbled_pattern(chance):
    """Often not valid."""
    return "".join(chance.choices(PARTS.split(), k=chance.randint(1, 4)))


def nested_pattern(chance, depth=4):
    kind = chance.random()
    if depth == 0 or kind < 0.2:
        return chance.choice(
            ["", "a", "a", "b", "b", "A", ".", "[ab]", "[^a]", r"\w", r"\b", r"\B", "^", "$"]
        )
    first, second = (nested_pattern(chance, depth - 1) for _ in range(2))
    if kind < 0.5:
        return first + second
    opening = chance.choice(["(", "(", "(?:", "(?:", "(?U:", "(?m:"])
    if kind < 0.7:
        return f"{opening}{first}|{second})"
    return f"{opening}{first})" + chance.choice(["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}?", "{2,}"])


@pytest.mark.parametrize("random_pattern", [jumbled_pattern, nested_pattern])
def test_random_patterns_match_as_in_the_console(tmp_path, random_pattern):
    chance = random.Random(0)
    expressions = []
    for _ in range(800):
        pattern = random_pattern(chance)
        text = quote("".join(chance.choices("aaaaabbbbAB1 .-_]\n\vé", k=chance.randrange(9))))
        expressions.append(f"regexall({quote(pattern)}, {text})")
        expressions.append(f'replace({text}, {quote(f"/{pattern}/")}, "<$0|$1|$n>")')
    (tmp_path / "ours").mkdir()
    (tmp_path / "theirs").mkdir()
    ours, theirs = by_evaluator(expressions, tmp_path / "ours"), by_console(expressions, tmp_path / "theirs")
    results = zip(expressions, ours, theirs, strict=True)
    assert [(code, our, their) for code, our, their in results if our not in (their, UNKNOWN)] == []
    assert ours.count(UNKNOWN) < len(expressions) / 20
