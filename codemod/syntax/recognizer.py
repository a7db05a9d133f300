"""Steps over common, certainly valid code many times faster than the parser can build its tree.

Each function takes the offset at which a construct starts and returns the one at which it ends.
It never calls anything invalid: on whatever it does not know it raises Unsure, and the parser decides.
"""

from codemod.syntax.lexer import heredoc_text, quoted_text
from codemod.syntax.patterns import GAP, Matcher, matcher


class Unsure(Exception):
    pass


# Well within both the parser's limit and Python's stack.
_MAX_DEPTH = 40

NAME = r"[A-Za-z_][\w-]*+"
LINE_END = r"[ \t]*+(?:\n|\r\n|(?:#|//)[^\n]*+|\Z)"
LABEL = rf'"[ !#&-\[\]-~]*+"|{NAME}'
_NUMBER = r"\d++(?:\.\d++)?+(?![\w.])"
# A string whose only interpolations are dotted names. What it leaves, `_template` reads.
_PLAIN = rf'"(?:[ !#&-\[\]-~]++|\$\{{{NAME}(?:\.{NAME})*+\}})*+"'
_ATOM = rf"(?:{_PLAIN}|{NAME}(?:\.{NAME})*+|{_NUMBER})"
_STEPS = rf"(?:\.{NAME}|\[(?:\d++|\*)\]|\.\d++(?!\w|\.+[\deE])|\.\*(?:\.{NAME})*+(?!\.))*+"
_OPERATOR = r"[=!<>]=|&&|\|\||[-+*%>]|<(?!<)|/(?![/*])"
_BLANK = r"[ \t\n]*+(?:(?:\r\n|(?:#|//)[^\n]*+)[ \t\n]*+)*+"

gap = matcher(GAP)
_line = matcher(
    rf"{_BLANK}(?:({NAME})[ \t]*+(?:=[ \t]*+(?:{_ATOM}{LINE_END}()|())"
    rf"|(?:(?:{LABEL})[ \t]*+)*+(\{{))|(\}})|(/\*))"
)
_SIMPLE_ATTRIBUTE, _ATTRIBUTE, _BLOCK, _CLOSER, _COMMENT = 2, 3, 4, 5, 6
line_end = matcher(LINE_END)
_one_line_body = matcher(rf"[ \t]*+(?:({NAME}[ \t]*+=[ \t]*+)|\}})")
_operand = matcher(
    rf'[-!]*+(?:{NAME}(?:::{NAME})*+(\(){_BLANK}|{_ATOM}|([(\[{{]){_BLANK}|(")|<<-?({NAME})\r?\n)'
)
_CALL, _BRACKET, _QUOTE = 1, 2, 3
_TAIL = r"{steps}{gap}(?:(?:(\?)|(:)|(\[)|({operator})){gap})?"
_tail_on_line = matcher(_TAIL.format(steps=_STEPS, gap=r"[ \t]*+", operator=_OPERATOR))
_tail = matcher(_TAIL.format(steps=_STEPS, gap=_BLANK, operator=_OPERATOR))
_QUESTION, _COLON, _INDEX = 1, 2, 3
_blank = matcher(_BLANK)
_loop = matcher(rf"for[ \t]++{NAME}(?:[ \t]*+,[ \t]*+{NAME})?+[ \t]++in(?![\w-]){_BLANK}")
_filter = matcher(rf"if(?![\w-]){_BLANK}")
_for_keyword = matcher(r"for(?![\w-])")
_simple_items = matcher(rf"(?:{_ATOM},{_BLANK})*+")
_simple_pairs = matcher(rf"(?:(?:{LABEL})[ \t]*+[=:][ \t]*+(?:{_ATOM},?+\r?\n{_BLANK}|()))?")
_pair_end = matcher(rf"(?:,|{LINE_END}){_BLANK}|(?=\}})")


def past(pattern: Matcher, text: str, position: int) -> int:
    match = pattern(text, position)
    if match is None:
        raise Unsure
    return match.end()


def block(text: str, position: int, depth: int = 0) -> int:
    """From just after the opening brace."""
    if depth > _MAX_DEPTH:
        raise Unsure
    if line_end(text, position) is None:
        return _one_line_block(text, position, depth)
    names = set()
    while match := _line(text, position):
        kind, position = match.lastindex, match.end()
        if kind in (_SIMPLE_ATTRIBUTE, _ATTRIBUTE):
            if (name := match[1]) in names:
                break
            names.add(name)
            if kind == _ATTRIBUTE:
                position = past(line_end, text, expression(text, position, depth, _tail_on_line))
        elif kind == _BLOCK:
            position = past(line_end, text, block(text, position, depth + 1))
        elif kind == _CLOSER:
            return position
        elif (position := past(gap, text, match.start(_COMMENT))) == match.start(_COMMENT):
            break
    raise Unsure


def _one_line_block(text: str, position: int, depth: int) -> int:
    match = _one_line_body(text, position)
    if match is None:
        raise Unsure
    if not match[1]:
        return match.end()
    return _close("}", text, expression(text, match.end(), depth, _tail_on_line))


def attribute_value(text: str, position: int) -> int:
    end = expression(text, position, 0, _tail_on_line)
    # Blanks after a heredoc's marker are part of it, and only the parser tells the two apart.
    if text[end - 1] in " \t" and "<<" in text[position:end]:
        raise Unsure
    return position + len(text[position:end].rstrip(" \t"))


def expression(text: str, position: int, depth: int, tail: Matcher = _tail) -> int:
    """The end includes the blanks after the expression."""
    if depth > _MAX_DEPTH:
        raise Unsure
    open_conditionals = 0
    while match := _operand(text, position):
        kind, position = match.lastindex, match.end()
        if kind == _CALL:
            position = _items(")", text, position, depth + 1)
        elif kind == _BRACKET:
            position = _BRACKETS[match[kind]](text, position, depth + 1)
        elif kind is not None:
            position = template(text, position, depth + 1, None if kind == _QUOTE else match[kind])
        while (match := tail(text, position)) and match.lastindex == _INDEX:
            position = _close("]", text, expression(text, past(_blank, text, match.end()), depth + 1))
        assert match is not None
        kind, position = match.lastindex, match.end()
        if kind == _QUESTION:
            open_conditionals += 1
        elif kind is None or kind == _COLON:
            if not open_conditionals:
                return position if kind is None else match.start(_COLON)
            if kind is None:
                break
            open_conditionals -= 1
    raise Unsure


def template(text: str, position: int, depth: int, marker: str | None) -> int:
    """From just after the opening quote, or after the first line of a heredoc with this marker."""
    at_line_start = True
    while True:
        if marker is None:
            position = past(quoted_text, text, position)
            if text.startswith('"', position):
                return position + 1
        else:
            position, end = heredoc_text(text, position, marker, at_line_start)
            if end is not None:
                return end
        position = expression(text, past(_blank, text, _close("${", text, position)), depth)
        position, at_line_start = _close("}", text, position), False


def _close(closer: str, text: str, position: int) -> int:
    if not text.startswith(closer, position):
        raise Unsure
    return position + len(closer)


def _items(closer: str, text: str, position: int, depth: int) -> int:
    while True:
        position = past(_simple_items, text, position)
        if text.startswith(closer, position):
            return position + 1
        position = expression(text, position, depth)
        if not text.startswith(",", position):
            if closer == ")" and text.startswith("...", position):
                position = past(_blank, text, position + 3)
            return _close(closer, text, position)
        position = past(_blank, text, position + 1)


def _parenthesized(text: str, position: int, depth: int) -> int:
    return _close(")", text, expression(text, position, depth))


def _tuple(text: str, position: int, depth: int) -> int:
    return (_for if _for_keyword(text, position) else _items)("]", text, position, depth)


def _object(text: str, position: int, depth: int) -> int:
    if _for_keyword(text, position):
        return _for("}", text, position, depth)
    while not text.startswith("}", position):
        match = _simple_pairs(text, position)
        assert match is not None
        if match.end() == position:
            position = past(_equals, text, expression(text, position, depth, _tail_on_line))
        else:
            position = match.end()
            if match.lastindex is None:
                continue
        position = past(_pair_end, text, expression(text, position, depth, _tail_on_line))
    return position + 1


def _for(closer: str, text: str, position: int, depth: int) -> int:
    position = expression(text, past(_loop, text, position), depth)
    position = expression(text, past(_blank, text, _close(":", text, position)), depth)
    if closer == "}":
        position = expression(text, past(_blank, text, _close("=>", text, position)), depth)
        if text.startswith("...", position):
            position = past(_blank, text, position + 3)
    if match := _filter(text, position):
        position = expression(text, match.end(), depth)
    return _close(closer, text, position)


_equals = matcher(r"[=:][ \t]*+")
_BRACKETS = {"(": _parenthesized, "[": _tuple, "{": _object}
