"""Constant HCL code as JSON, in the style of the file where it lands."""

import json
import re
from functools import cached_property
from itertools import pairwise

from codemod.edit.errors import EditError
from codemod.edit.snippets import read_expression
from codemod.edit.text import Layout
from codemod.syntax import Expression, Literal, Object, Parenthesized, Template, Tuple, Unary, render
from codemod.syntax.json_values import json_tokens

_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?"


class JsonStyle:
    def __init__(self, layout: Layout) -> None:
        self._page = layout
        self._file = layout.style.json or ""

    @cached_property
    def colon(self) -> str:
        """The file's first, with the blanks around it."""
        for token, following in pairwise(json_tokens(self._file)):
            if token.kind == "COLON":
                return ":".join("" if "\n" in each.leading else each.leading for each in (token, following))
        return ": "

    @cached_property
    def tall_lists(self) -> bool:
        """Whether the file's first list of plain values is written one item a line."""
        for token, first in pairwise(json_tokens(self._file)) if "[" in self._file else ():
            if token.kind == "LBRACKET" and first.kind not in ("LBRACKET", "RBRACKET", "LBRACE"):
                return "\n" in first.leading
        return False

    @property
    def comma(self) -> str:
        return "," if self.colon == ":" else ", "

    def string(self, value: str) -> str:
        plain, escaped = json.dumps(value, ensure_ascii=False), json.dumps(value)
        if plain == escaped:
            return plain
        return escaped if self._file.isascii() and "\\u" in self._file else plain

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
                return text if re.fullmatch(_NUMBER, text) else json.dumps(node.value)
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
