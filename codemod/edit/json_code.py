"""Constant HCL code as JSON, in the style of the file where it lands."""

import re
import sys
from functools import cached_property

from codemod.edit.code import read_expression
from codemod.edit.errors import EditError
from codemod.edit.page import Page
from codemod.syntax import Expression, Literal, Object, Parenthesized, Template, Tuple, Unary, render
from codemod.syntax.patterns import portable

_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?"
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_FIRST_COLON = rf'(?:[^": \t]++|[ \t]++(?!:)|{_STRING})*+([ \t]*:[ \t]*+)(?=[\s\S])'
# The blanks after the opener of the first list that starts with a plain value.
_FIRST_PLAIN_LIST = rf'(?:[^"\[]++|{_STRING}|\[(?=\s*+[\[\]{{]))*+\[(\s*+)(?=\S)'


class JsonStyle:
    def __init__(self, page: Page) -> None:
        assert page.style.opening
        self._page = page
        self._opening = page.style.opening

    @cached_property
    def colon(self) -> str:
        return self._first(_FIRST_COLON, ":") or ": "

    @property
    def comma(self) -> str:
        return "," if self.colon == ":" else ", "

    @cached_property
    def tall_lists(self) -> bool:
        """Whether lists of plain values are written one item a line."""
        return "\n" in self._first(_FIRST_PLAIN_LIST, "[")

    def string(self, value: str) -> str:
        plain, escaped = _dumped(value, ensure_ascii=False), _dumped(value)
        if plain == escaped:
            return plain
        text, _ = self._opening(sys.maxsize)
        return escaped if text.isascii() and "\\u" in text else plain

    def _first(self, pattern: str, clue: str) -> str:
        """What a pattern finds, in no more of the file than it takes."""
        length, is_all = 256, False
        while not is_all:
            text, is_all = self._opening(length)
            # No string runs over a line end, so the search can start on the line of the first clue.
            start = text.rfind("\n", 0, text.index(clue)) + 1 if clue in text else len(text)
            if match := re.compile(portable(pattern)).match(text, start):
                return match[1]
            length *= 4
        return ""

    def convert(self, code: str, inline: bool = False) -> str:
        tokens = self._page.tokens
        one_line = len(tokens) > 2 and self._page.same_line(tokens[0].start, tokens[-1].start)
        return self._convert(read_expression(code), inline or one_line)

    def _convert(self, node: Expression, inline: bool) -> str:
        match node:
            case Parenthesized():
                return self._convert(node.expression, inline)
            case Template(literal=str(value)):
                return self.string(value)
            case Literal():
                # A number keeps its digits, which a float could not always hold.
                text = render(node).decode("ascii")
                return text if re.fullmatch(_NUMBER, text) else _dumped(node.value)
            case Unary(operator="-", operand=Literal(value=value)) if type(value) in (int, float):
                return "-" + self._convert(node.operand, inline)
            case Tuple():
                items = [self._convert(item, inline) for item in node.items]
                tall = self.tall_lists or any("\n" in item for item in items)
                return self._join("[", items, "]", inline or not tall)
            case Object() if all(item.name is not None for item in node.items):
                values = {item.name or "": self._convert(item.value, inline) for item in node.items}
                items = [self.string(name) + self.colon + value for name, value in values.items()]
                return self._join("{", items, "}", inline)
        raise EditError("a JSON file holds only constants, and the new value is an expression")

    def _join(self, opener: str, items: list[str], closer: str, inline: bool) -> str:
        if inline or not items:
            return opener + self.comma.join(items) + closer
        return (opener + "\n" + ",\n".join(items)).replace("\n", "\n  ") + "\n" + closer


def _dumped(value: object, ensure_ascii: bool = True) -> str:
    # Imported late, since most runs edit only HCL.
    import json

    return json.dumps(value, ensure_ascii=ensure_ascii)
