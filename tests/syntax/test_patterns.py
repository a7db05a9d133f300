import re
from pathlib import Path

import codemod
from codemod.syntax import patterns

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)[*?+]\+")


def test_a_possessive_group_gives_back_its_failed_round():
    assert patterns.regex(r"(?:ab?c)*+").match("aca")[0] == "ac"


def test_each_module_with_a_possessive_group_makes_it_portable():
    """Only Python before 3.11.5 shows the fault, and the tests seldom run there."""
    top = Path(codemod.__file__).parent.parent
    sources = {
        path.relative_to(top).as_posix(): path.read_text(encoding="utf-8")
        for package in ("codemod", "transforms")
        for path in (top / package).rglob("*.py")
    }
    users = {name: text for name, text in sources.items() if POSSESSIVE_GROUP.search(text)}
    assert "codemod/syntax/lexer.py" in users
    assert [
        name for name, text in users.items() if not re.search(r"\b(portable|(sure_)?regex)\(", text)
    ] == []
