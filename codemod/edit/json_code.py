"""Constant HCL code as JSON, in the style of the file where it lands."""

import json
import re

from codemod.edit.code import read_expression
from codemod.edit.errors import EditError
from codemod.edit.page import Page
from codemod.syntax import Expression, Literal, Object, Parenthesized, Template, Tuple, Unary, render

_NUMBER = re.compile(r"(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?")


class JsonStyle:
    def __init__(self, page: Page) -> None:
        tokens, text = page.tokens, page.text
        colon = next((token for token in tokens if token.text == ":"), None)
        self.colon = text[page.blanks_before(colon.start) : page.blanks_after(colon.end)] if colon else ": "
        self.comma = "," if self.colon == ":" else ", "
        self.one_line = len(tokens) > 2 and page.same_line(tokens[0].start, tokens[-1].start)
        self._ascii = text.isascii() and "\\u" in text
        # The first list of plain values shows whether such lists are written one item a line.
        pairs = (tokens[i : i + 2] for i, token in enumerate(tokens) if token.kind == "LBRACKET")
        first = next(((opener, item) for opener, item in pairs if item.kind == "JSON"), None)
        self.tall_lists = first is not None and not page.same_line(first[0].start, first[1].start)

    def string(self, value: str) -> str:
        return json.dumps(value, ensure_ascii=self._ascii)

    def convert(self, code: str, inline: bool = False) -> str:
        return self._convert(read_expression(code), inline or self.one_line)

    def _convert(self, node: Expression, inline: bool) -> str:
        match node:
            case Parenthesized():
                return self._convert(node.expression, inline)
            case Template(literal=str(value)):
                return self.string(value)
            case Literal():
                # A number keeps its digits, which a float could not always hold.
                text = render(node).decode("ascii")
                return text if _NUMBER.fullmatch(text) else json.dumps(node.value)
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
