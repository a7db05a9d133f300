"""A text search only saves work: with every search saying yes, each golden case gives the same output."""

from pathlib import Path

import pytest

from codemod.engine.registry import Rule
from codemod.terraform import Module
from codemod.testing import find_cases
from codemod.testing.golden import check_output

CASES = find_cases(Path(__file__).parent.parent / "golden")


@pytest.fixture
def every_word_is_everywhere(monkeypatch):
    applies = Rule.applies
    monkeypatch.setattr(Module, "mentions", lambda module, word: True)
    monkeypatch.setattr(
        Rule, "applies", lambda rule, _, **known: applies(rule, frozenset(rule.keywords), **known)
    )


@pytest.mark.usefixtures("every_word_is_everywhere")
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_output_is_the_same(case, tmp_path):
    check_output(case, tmp_path)
