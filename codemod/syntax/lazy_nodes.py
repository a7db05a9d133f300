"""Builds the nodes of recognized code one level at a time, as they are asked for.

The code is known to be valid, so nothing here checks it. The nodes are those that the parser would build.
"""

import re
from collections.abc import Iterable, Iterator

from codemod.syntax.builders import build_string, build_word
from codemod.syntax.expressions import Object, ObjectItem
from codemod.syntax.fast_check import LABELS, Recognizer, recognizes, split_labels
from codemod.syntax.lexer import Lexer
from codemod.syntax.nodes import Attribute, Block, Body, Entry, Expression, Node, Token
from codemod.syntax.parser import parse_item, read_expression
from codemod.syntax.patterns import GAP, LINE_COMMENT, regex, sure_regex

# Where the recognizer has noted no end, a value is flat, and this finds its end.
_FLAT = r'"[^"]*+"|\{\}|[-\w.]*+(?:[(\[](?:[-\w., \n]++|"[^"\n]*+"|\{\}|\[\])*+[)\]][-\w.]*+)*+'
# The separator after one member of a body or an object, and then the closing brace or the next member:
# a block up to its body, or a pair up to its end if the value is flat.
_member = sure_regex(
    rf'(?:[ \t]*+(?:{LINE_COMMENT})?+(\r?\n|,))?+{GAP}(?:\}}|("[^"]*+"|[-\w]++)[ \t]*+'
    rf"(?:[=:]([ \t]*+)(?:{_FLAT})|({LABELS})\{{))"
)
_SEPARATOR, _NAME, _BEFORE_VALUE, _LABELS = 1, 2, 3, 4
_object_start = regex(r"[ \t]*+\{")


class Reader:
    """A `lead` is the offset at which the `leading` of a node's first token starts."""

    def __init__(self, text: str, ends: dict[int, int]) -> None:
        self.text = text
        self.ends = ends

    def item(self, entry: Entry) -> Attribute | Block:
        """A top-level item. Raises ParseError."""
        if not recognizes(Recognizer(self.text, self.ends), entry):
            return parse_item(self.text, entry.start)
        return self._member(_member.match(self.text, entry.start), entry.start)

    def body(self, inside: int) -> Body:
        """From just after the opening brace."""
        items: list[Attribute | Block] = []
        attributes: dict[str, Attribute] = {}
        match = first = _member.match(self.text, inside)
        lead = max(match.end(_SEPARATOR), inside)
        while match[_NAME]:
            item = self._member(match, lead)
            items.append(item)
            if type(item) is Attribute:
                attributes[item._name] = item
            match = _member.match(self.text, item._end)
            lead = max(match.end(_SEPARATOR), item._end)
        start = first.start(_SEPARATOR) if first[_SEPARATOR] else items[0].start if items else inside
        return Body._deferred(self, items, attributes, inside, start, lead)

    def _member(self, match: re.Match[str], lead: int) -> Attribute | Block:
        name, start, end = match[_NAME], match.start(_NAME), match.end()
        if match.lastindex == _LABELS:
            return Block._deferred(self, name, split_labels(match[_LABELS]), lead, start, end, self.ends[end])
        value_lead, value_start = match.span(_BEFORE_VALUE)
        return Attribute._deferred(self, name, lead, start, value_lead, self.ends.get(value_start, end))

    def pairs(self, inside: int) -> tuple[ObjectItem, ...]:
        """From just after an object's opening brace."""
        pairs: list[ObjectItem] = []
        end = lead = inside
        while key := (match := _member.match(self.text, end))[_NAME]:
            # A line end before the first key is no separator.
            if pairs:
                lead = match.end(_SEPARATOR)
            value_lead, value_start = match.span(_BEFORE_VALUE)
            end = self.ends.get(value_start) or match.end()
            pairs.append(
                ObjectItem._deferred(self, key.strip('"'), lead, match.start(_NAME), value_lead, end)
            )
        return tuple(pairs)

    def value(self, lead: int, end: int) -> Expression:
        if (match := _object_start.match(self.text, lead, end)) and self.ends.get(match.end()) == end:
            return Object._deferred(self, lead, match.end() - 1, end)
        lexer = Lexer(self.text, end)
        return read_expression(lexer, lexer.tokens(lead))

    def key(self, lead: int, end: int) -> tuple[Expression, Token]:
        """An object's key, and the sign after it."""
        key, sign = self.tokens(lead, end)
        return (build_string if key.kind == "STRING" else build_word)([key]), sign

    def tokens(self, lead: int, end: int) -> list[Token]:
        return list(Lexer(self.text, end).tokens(lead))[:-1]

    def closer(self, lead: int, end: int) -> Token:
        return Token("RBRACE", "}", end - 1, end, self.text[lead : end - 1])

    def separator(self, lead: int) -> tuple[Token, ...]:
        """The line end or the comma that comes next, if one does."""
        match = _member.match(self.text, lead)
        if not (word := match[_SEPARATOR]):
            return ()
        start, end = match.span(_SEPARATOR)
        return (Token("COMMA" if word == "," else "NEWLINE", word, start, end, self.text[lead:start]),)

    def separated(self, members: Iterable[Node]) -> Iterator[Node | Token]:
        for member in members:
            yield member
            yield from self.separator(member.end)
