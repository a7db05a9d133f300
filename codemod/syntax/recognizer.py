"""Steps over common, certainly valid code many times faster than the parser can build its tree.

Each method takes the offset at which a construct starts and returns the one at which it ends.
It never calls anything invalid: on whatever it does not know it raises Unsure, and the parser decides.
"""

from codemod.syntax.lexer import heredoc_text, quoted_text
from codemod.syntax.patterns import BLOCK_COMMENT, Pattern, SurePattern


class Unsure(Exception):
    pass


# Well within both the parser's limit and Python's stack.
_MAX_DEPTH = 40

NAME = r"[A-Za-z_][-0-9A-Z_a-z]*+"
# No label is empty or holds a space, so that `split` can part them.
LABELS = rf'(?:(?:"[!#&-\[\]-~]++"|{NAME})[ \t]*+)*+'
KEY = rf'"[ !#&-\[\]-~]*+"|{NAME}'
_DOTTED = rf"{NAME}(?:\.{NAME})*+"
# A dotted name, a number, or a string whose only interpolations are dotted names.
ATOM = rf'(?:"[ !#&-\[\]-~]*+(?:\$\{{{_DOTTED}\}}[ !#&-\[\]-~]*+)*+"|{_DOTTED}|\d++(?:\.\d++)?+(?![\w.]))'
_STEPS = rf"(?:\.{NAME}|\[(?:\d++|\*)\]|\.\d++(?!\w|\.+[\deE])|\.\*(?:\.{NAME})*+(?!\.))*+"
_OPERATOR = r"[=!<>]=|&&|\|\||[-+*%>]|<(?!<)|/(?![/*])"
_NEXT_LINE = r"(?:(?:\n|\r\n|#[^\n]*+|//[^\n]*+)[ \t\n]*+)"
_BLANK = rf"[ \t]*+{_NEXT_LINE}*+"
_BREAK = rf"[ \t]*+{_NEXT_LINE}++"

_blank = SurePattern(_BLANK)
_LINE = rf"(?:({NAME})[ \t]*+(?:=[ \t]*+(?:{ATOM}(?=[ \t]*+[\n\r#])()|())|{LABELS}(\{{))|(\}})|(/\*))"
_next_line = Pattern(_BREAK + _LINE)
_SIMPLE_ATTRIBUTE, _ATTRIBUTE, _BLOCK, _CLOSER, _COMMENT = 2, 3, 4, 5, 6
_block_comment = Pattern(BLOCK_COMMENT)
_one_line_body = Pattern(rf"[ \t]*+(?:({NAME}[ \t]*+=[ \t]*+)|\}})")
_closer_on_line = Pattern(r"[ \t]*+\}")

_operand = Pattern(
    rf'[-!]*+(?:{NAME}(?:::{NAME})*+(\(){_BLANK}|{ATOM}|([(\[{{]){_BLANK}(for(?![\w-]))?+|(")|<<-?({NAME})\r?\n)'
)
_CALL, _BRACKET, _FOR, _QUOTE = 1, 2, 3, 4
_AFTER_OPERAND = rf"(?:(\?)|(:)|(\[)|({_OPERATOR}))"
_tail_on_line = SurePattern(rf"{_STEPS}(?:[ \t]*+{_AFTER_OPERAND}[ \t]*+)?")
_tail = SurePattern(rf"{_STEPS}{_BLANK}(?:{_AFTER_OPERAND}{_BLANK})?")
_QUESTION, _COLON, _INDEX = 1, 2, 3
_loop = Pattern(rf"[ \t]++{NAME}(?:[ \t]*+,[ \t]*+{NAME})?+[ \t]++in(?![\w-]){_BLANK}")
_filter = Pattern(rf"if(?![\w-]){_BLANK}")
_simple_items = SurePattern(rf"{_BLANK}(?:{ATOM}(?:,{_BLANK}|(?=[)\]])))*+")
_PAIR_END = rf"[ \t]*+(?:,{_BLANK}|{_NEXT_LINE}++|(?=\}}))"
_simple_pairs = SurePattern(
    rf"(?:(?:{KEY})[ \t]*+[=:][ \t]*+{ATOM}{_PAIR_END})*+(?:(\}})|((?:{KEY})[ \t]*+[=:][ \t]*+))?+"
)
_OBJECT_END, _PLAIN_KEY = 1, 2
_pair_end = Pattern(_PAIR_END)
_equals = Pattern(r"[ \t]*+[=:][ \t]*+")


class Recognizer:
    def __init__(self, text: str) -> None:
        self.text = text
        # Where each of these ends, by its start: a value that is more than an ATOM, and what follows the
        # opening brace of a block, or of an object whose keys are all a KEY.
        self.ends: dict[int, int] = {}

    def block(self, start: int, depth: int = 0) -> int:
        """From just after the opening brace."""
        if depth > _MAX_DEPTH:
            raise Unsure
        text, position = self.text, start
        names = set()
        while match := _next_line.match(text, position):
            kind, position = match.lastindex, match.end()
            if kind in (_SIMPLE_ATTRIBUTE, _ATTRIBUTE):
                if (name := match[1]) in names:
                    break
                names.add(name)
                if kind == _ATTRIBUTE:
                    position = self.value(position, depth)
            elif kind == _CLOSER:
                self.ends[start] = position
                return position
            elif kind == _BLOCK:
                position = self.block(position, depth + 1)
            else:
                position = self._past(_block_comment, match.start(_COMMENT))
        if position > start:
            raise Unsure
        end = self.ends[start] = self._one_line_block(start, depth)
        return end

    def _one_line_block(self, position: int, depth: int) -> int:
        match = _one_line_body.match(self.text, position)
        if match is None:
            raise Unsure
        return self._past(_closer_on_line, self.value(match.end(), depth)) if match[1] else match.end()

    def value(self, start: int, depth: int = 0) -> int:
        """The expression of an attribute or of an object's item."""
        end = self.ends[start] = self._expression(start, depth, _tail_on_line)
        return end

    def _expression(self, position: int, depth: int, tail: SurePattern = _tail) -> int:
        """Within brackets, the end includes the blanks after the expression."""
        if depth > _MAX_DEPTH:
            raise Unsure
        text, open_conditionals = self.text, 0
        while match := _operand.match(text, position):
            kind, position = match.lastindex, match.end()
            if kind is None:
                pass
            elif kind == _CALL:
                position = self._items(")", position, depth + 1)
            elif kind == _BRACKET:
                opener = match[kind]
                if opener == "{":
                    position = self._object(match.end(kind), position, depth + 1)
                elif opener == "[":
                    position = self._items("]", position, depth + 1)
                else:
                    position = self._close(")", self._expression(position, depth + 1))
            elif kind == _FOR:
                position = self._for(match[_BRACKET], position, depth + 1)
            else:
                position = self.template(position, depth + 1, None if kind == _QUOTE else match[kind])
            if not open_conditionals and text[position : position + 1] in (
                ",)]}" if tail is _tail else "\n,"
            ):
                return position
            while (match := tail.match(text, position)).lastindex == _INDEX:
                position = self._close(
                    "]", self._expression(_blank.match(self.text, match.end()).end(), depth + 1)
                )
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

    def template(self, position: int, depth: int, marker: str | None) -> int:
        """From just after the opening quote, or after the first line of a heredoc with this marker."""
        at_line_start = True
        while True:
            if marker is None:
                position = quoted_text.match(self.text, position).end()
                if self.text.startswith('"', position):
                    return position + 1
            else:
                position, end = heredoc_text(self.text, position, marker, at_line_start)
                if end is not None:
                    return end
            position, at_line_start = self._close("}", self._after("${", position, depth)), False

    def _items(self, closer: str, position: int, depth: int) -> int:
        text = self.text
        while True:
            position = _simple_items.match(text, position).end()
            if text[position : position + 1] == closer:
                return position + 1
            position = self._expression(position, depth)
            following = text[position : position + 1]
            if following == closer:
                return position + 1
            if following != ",":
                break
            position += 1
        if closer != ")":
            raise Unsure
        return self._close(closer, _blank.match(text, self._close("...", position)).end())

    def _object(self, start: int, position: int, depth: int) -> int:
        """`start` is just after the brace, and `position` at the first key."""
        keys_are_plain = True
        while match := _simple_pairs.match(self.text, position):
            kind, position = match.lastindex, match.end()
            if kind == _OBJECT_END:
                break
            if kind != _PLAIN_KEY:
                keys_are_plain = False
                position = self._past(_equals, self._expression(position, depth, _tail_on_line))
            position = self._past(_pair_end, self.value(position, depth))
        if keys_are_plain:
            self.ends[start] = position
        return position

    def _for(self, opener: str, position: int, depth: int) -> int:
        """From just after the keyword."""
        if opener == "(":
            raise Unsure
        position = self._after(":", self._expression(self._past(_loop, position), depth), depth)
        if opener == "{":
            position = self._after("=>", position, depth)
            if self.text.startswith("...", position):
                position = _blank.match(self.text, position + 3).end()
        if match := _filter.match(self.text, position):
            position = self._expression(match.end(), depth)
        return self._close("}" if opener == "{" else "]", position)

    def _after(self, mark: str, position: int, depth: int) -> int:
        """A mark, and the expression that it leads to."""
        return self._expression(_blank.match(self.text, self._close(mark, position)).end(), depth)

    def _close(self, closer: str, position: int) -> int:
        if not self.text.startswith(closer, position):
            raise Unsure
        return position + len(closer)

    def _past(self, pattern: Pattern, position: int) -> int:
        match = pattern.match(self.text, position)
        if match is None:
            raise Unsure
        return match.end()
