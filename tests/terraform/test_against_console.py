import re

import pytest

from codemod.terraform import functions as library
from codemod.terraform.eval import function_calls as functions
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
    assert {*library.by_name(), *functions._PASSING} - set(re.findall(r"(\w+)\(", succeeding)) == set()


def test_random_expressions_have_the_values_types_and_errors_of_the_console(tmp_path):
    verdicts, differences = compare(1, 2000, tmp_path)
    assert not differences, "\n".join(differences)
    assert verdicts["value", "unknown"] < 100
