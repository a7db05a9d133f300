"""Strict JSON as expression nodes with true offsets. Strings are plain data here."""

import json
import re
from collections.abc import Callable, Iterator

from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.expressions import Literal, Object, ObjectItem, Tuple
from codemod.syntax.nodes import Expression, Node, Token
from codemod.syntax.patterns import regex
from codemod.syntax.strings import BOM, CONSTANTS, number_value
from codemod.syntax.templates import Template

_STRING_START = r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+'
_TOKEN = regex(
    rf'([ \t\r\n]*+)(?:(?P<JSON_STRING>{_STRING_START}")|(?P<UNCLOSED>{_STRING_START})'
    r"|(?P<NUMBER>-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?)|(?P<NAME>\w++)|(?P<END>\Z)|(?P<OTHER>.))"
)
_PUNCTUATION = {"{": "LBRACE", "}": "RBRACE", "[": "LBRACKET", "]": "RBRACKET", ":": "COLON", ",": "COMMA"}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_json(text: str) -> Expression:
    """Raises Fault."""
    if text.startswith(BOM):
        raise Fault(0, "JSON cannot start with a byte order mark: expected UTF-8 without one")
    reader = _JsonReader(text)
    value = reader.value()
    reader.expect("END", "the end of the file")
    return value


def json_tokens(text: str) -> Iterator[Token]:
    """The last is END. Raises Fault."""
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        if kind == "UNCLOSED":
            raise Fault(
                match.end(), 'expected a valid JSON escape, or a closing " before any control character'
            )
        yield Token(_PUNCTUATION.get(match[kind], kind), match[kind], *match.span(kind), match[1])
        if kind == "END":
            return


class _JsonReader:
    def __init__(self, text: str) -> None:
        self.tokens = json_tokens(text)
        self.depth = 0
        self.next = next(self.tokens)

    def expect(self, kind: str, expected: str) -> Token:
        token = self.next
        if token.kind != kind:
            raise Fault(token.start, _complaint(token, expected))
        if kind != "END":
            self.next = next(self.tokens)
        return token

    def value(self) -> Expression:
        token = self.next
        if token.kind == "LBRACE":
            return Object(self._bracketed(self._pair, "}"))
        if token.kind == "LBRACKET":
            return Tuple(self._bracketed(self.value, "]"))
        if token.kind == "NUMBER":
            return Literal(self.expect("NUMBER", "a number"), number_value(token.text))
        if token.text in CONSTANTS:
            return Literal(self.expect("NAME", "a constant"), CONSTANTS[token.text])
        return self._string("a JSON value")

    def _string(self, expected: str) -> Template:
        token = self.expect("JSON_STRING", expected)
        value = _SURROGATE.sub("\ufffd", json.loads(token.text))
        return Template((token,), (value,) if value else ())

    def _pair(self) -> ObjectItem:
        return ObjectItem((self._string("a key in double quotes"), self.expect("COLON", '":"'), self.value()))

    def _bracketed(self, item: Callable[[], Node], closer: str) -> list[Node | Token]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Fault(self.next.start, TOO_DEEP)
        elements: list[Node | Token] = [self.expect(self.next.kind, "a bracket")]
        if self.next.text != closer:
            elements.append(item())
            while self.next.kind == "COMMA":
                elements += (self.expect("COMMA", '","'), item())
        elements.append(self.expect(_PUNCTUATION[closer], f'"," or "{closer}"'))
        self.depth -= 1
        return elements


def _complaint(token: Token, expected: str) -> str:
    if token.kind == "OTHER" and not (token.text.isascii() and token.text.isprintable()):
        return ""
    if token.text in ("#", "/"):
        return f"expected {expected}: JSON has no comments"
    found = {"END": "the end of the file", "JSON_STRING": "a string"}.get(token.kind, f'"{token.text[:40]}"')
    return f"expected {expected}, found {found}"
