"""Builds the nodes of recognized code one level at a time, as they are asked for.

The code is known to be valid, so nothing here checks it. The nodes are those that the parser would build.
"""

import re
from collections.abc import Iterable, Iterator

from codemod.syntax.builders import build_number, build_string, build_word
from codemod.syntax.expressions import Call, GetAttr, Object, ObjectItem, Tuple
from codemod.syntax.lexer import KEYWORDS, KnownObject, Lexer
from codemod.syntax.nodes import Attribute, Block, Body, Entry, Expression, Node, Token
from codemod.syntax.outline import recognizes
from codemod.syntax.parser import parse_item, read_expression
from codemod.syntax.patterns import GAP, LINE_COMMENT, Pattern, SurePattern
from codemod.syntax.recognizer import LABELS, Recognizer, split_labels

# Where the recognizer has noted no end, a value is flat, and this finds its end.
_FLAT = r'"[^"]*+"|\{\}|[-\w.]*+(?:[(\[](?:[-\w., \n]++|"[^"\n]*+"|\{\}|\[\])*+[)\]][-\w.]*+)*+'
# The separator after one member of a body or an object, and then the closing brace or the next member:
# a block up to its body, or a pair up to its end if the value is flat.
_member = SurePattern(
    rf'(?:[ \t]*+(?:{LINE_COMMENT})?+(\r?\n|,))?+{GAP}(?:\}}|("[^"]*+"|[-\w]++)[ \t]*+'
    rf"(?:[=:]([ \t]*+)(?:{_FLAT})|({LABELS})\{{))"
)
_SEPARATOR, _NAME, _BEFORE_VALUE, _LABELS = 1, 2, 3, 4
_ATOM = r'("[^"{\\]*+")|((?:\.?+[A-Za-z_][-\w]*+)++)|(\d++)|(\{\})'
_STRING, _DOTTED, _NUMBER, _EMPTY_OBJECT, _BRACE, _BRACKET = range(1, 7)
_common_value = Pattern(rf"[ \t]*+(?:(?:{_ATOM})\Z|(\{{)|([A-Za-z_][-\w]*+\(|\[))")
# One item of a call or a list, unless there are no more, if a comma or the closer follows.
_flat_item = Pattern(rf"[ \n]*+(?:{_ATOM})?+(?=[ \n]*+[,)\]])")
_next_mark = SurePattern(r"[ \n]*+")
_MARKS = {",": "COMMA", ")": "RPAREN", "]": "RBRACKET"}

_new = tuple.__new__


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
        text = self.text
        if match := _common_value.match(text, lead, end):
            kind = match.lastindex or 0
            start = match.start(kind)
            if kind < _BRACE:
                return _atom(kind, match[kind], start, text[lead:start])
            if kind == _BRACE and self.ends.get(start + 1) == end:
                return Object._deferred(self, lead, start, end)
            if kind == _BRACKET and (flat := self._flat(match[kind], start, text[lead:start], end)):
                return flat
        lexer = Lexer(text, end, self._object_at)
        return read_expression(lexer, lexer.tokens(lead))

    def _flat(self, head: str, start: int, leading: str, end: int) -> Expression | None:
        """A call or a list, if it holds only atoms and is the whole value."""
        text, name, position = self.text, head[:-1], start + len(head)
        elements: list[Node | Token] = [Token("LBRACKET", head, start, position, leading)]
        if name:
            word = Token(KEYWORDS.get(name, "NAME"), name, start, position - 1, leading)
            elements = [word, Token("LPAREN", "(", position - 1, position)]
        while match := _flat_item.match(text, position, end):
            if kind := match.lastindex:
                start = match.start(kind)
                elements.append(_atom(kind, match[kind], start, text[position:start]))
                position = match.end()
            start = _next_mark.match(text, position).end()
            mark = text[start]
            elements.append(_new(Token, (_MARKS[mark], mark, start, start + 1, text[position:start])))
            position = start + 1
            if mark != ",":
                return (Call if name else Tuple)(elements) if position == end else None
        return None

    def _object_at(self, brace: Token) -> KnownObject | None:
        if (end := self.ends.get(brace.end)) is None:
            return None
        token = KnownObject("KNOWN_OBJECT", "", brace.start, end)
        token.node = Object._deferred(self, brace.start - len(brace.leading), brace.start, end)
        return token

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


def _atom(kind: int, code: str, start: int, leading: str) -> Expression:
    if kind == _DOTTED:
        return _dotted(code, start, leading)
    end = start + len(code)
    if kind == _EMPTY_OBJECT:
        return Object((Token("LBRACE", "{", start, end - 1, leading), Token("RBRACE", "}", end - 1, end)))
    if kind == _NUMBER:
        return build_number([_new(Token, ("NUMBER", code, start, end, leading))])
    return build_string([_new(Token, ("STRING", code, start, end, leading))])


def _dotted(code: str, start: int, leading: str) -> Expression:
    root, *names = code.split(".")
    end = start + len(root)
    node = build_word([_new(Token, (KEYWORDS.get(root, "NAME"), root, start, end, leading))])
    for name in names:
        dot = _new(Token, ("DOT", ".", end, start := end + 1, ""))
        end = start + len(name)
        word = _new(Token, (KEYWORDS.get(name, "NAME"), name, start, end, ""))
        node = GetAttr._spanning((node, dot, word), node._start, end)
    return node
