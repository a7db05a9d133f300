"""Puts what went wrong into plain words."""

import re
import unicodedata
from collections.abc import Sequence

from codemod.syntax.decoding import encoding_name
from codemod.syntax.errors import MAX_FILE_BYTES, TOO_LARGE, Fault, ParseError
from codemod.syntax.lexer import Lexer
from codemod.syntax.nodes import Attribute, Token
from codemod.syntax.strings import BOM

_CURLY = 'a curly quote: expected a straight one (")'
_CHARACTERS = {
    **dict.fromkeys("\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb", _CURLY),
    **dict.fromkeys("'`", 'strings take double quotes: expected "'),
    "\xa0": "a no-break space (U+00A0): expected an ordinary space",
    "\r": "a carriage return (CR) on its own: expected LF or CRLF line ends",
    "\0": "a NUL byte: expected text, but the file may be binary or damaged",
    "\x1a": "a DOS end-of-file mark (Ctrl-Z): expected the file to end without it",
    BOM: "a byte order mark (U+FEFF): expected only at the very start of the file",
    ";": "a semicolon: expected a line end between items",
    "&": "a single &: expected &&",
    "|": "a single |: expected ||",
    "\\": "a backslash outside a string: expected none, even before quotes within ${ }",
    "$": "a $ outside a string: expected a plain reference, such as var.name",
    "/": "this comment is never closed: expected */",
    "<": "expected a heredoc's marker and then the end of the line, as in <<EOT",
}
_WORDS = {
    "EQUALS": '"="',
    "COMMA": '","',
    "COLON": '":"',
    "ARROW": '"=>"',
    "IN": '"in"',
    "LPAREN": '"("',
    "NEWLINE": "a new line",
    "RBRACE": '"}"',
    "SEQUENCE_END": '"}"',
    "RBRACKET": '"]"',
    "RPAREN": '")"',
}
_CLOSERS = {"(": ")", "[": "]"}


def check_encoding(source: bytes) -> None:
    """Refuse a file that is too large or in a wide encoding. Stray bytes may yet lie in comments."""
    if len(source) > MAX_FILE_BYTES:
        raise ParseError(TOO_LARGE)
    # A file that a crash filled with zeros is in no encoding.
    if (name := encoding_name(source)) != "UTF-8" and any(source[:4]):
        raise ParseError(f"the file is encoded as {name}: expected UTF-8")


def locate(fault: Fault, text: str) -> ParseError:
    """A fault without a message stands for a character that cannot be where it is."""
    offset = min(fault.offset, len(text))
    start = text.rfind("\n", 0, offset) + 1 or int(text.startswith(BOM) and offset > 0)
    end = text.find("\n", offset)
    line = text[start : end if end >= 0 else len(text)].removesuffix("\r")
    if re.match(r"(<{7}|={7}|>{7}|\|{7})( |$)", line):
        message, offset = "a merge-conflict marker: resolve the conflict first", start
    else:
        message = fault.message or describe_character(text[offset])
    printable = line.encode("utf-8", "replace").decode("utf-8")
    return ParseError(message, text.count("\n", 0, start) + 1, offset - start + 1, printable)


def describe_character(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        return f"the byte 0x{code - 0xDC00:02X} is not valid here: expected the file to be saved as UTF-8"
    name = f"U+{code:04X} {unicodedata.name(character, '')}".strip()
    return _CHARACTERS.get(character) or f"the character {name} is allowed only in strings and comments"


def unexpected(token: Token, accepted: set[str], before: Sequence[object], lexer: Lexer) -> Fault:
    """`accepted` holds the symbols that could have come next, and `before` is the parser's stack."""
    if token.kind == "END" and lexer.open:
        opener = lexer.open[-1][0]
        closer = _CLOSERS.get(opener.text, "}")
        return Fault(opener.start, f'this "{opener.text}" is never closed: expected "{closer}"')
    return Fault(token.start, f"expected {_expectation(token, accepted, before)}, found {_found(token)}")


def _expectation(token: Token, accepted: set[str], before: Sequence[object]) -> str:
    if "expression" in accepted or "operand" in accepted:
        return "an expression"
    if "item" in accepted:
        return "an attribute or a block" + ("" if "END" in accepted else ' or "}"')
    if "attribute" in accepted:
        return 'a new line, one attribute or "}"'
    if "STRING" in accepted:
        if token.kind == "QUOTE":
            return "a label of plain text"
        header = before[-1]
        return ('"=", ' if isinstance(header, list) and len(header) == 1 else "") + 'a label or "{"'
    if "ENDIF" in accepted and "NAME" not in accepted:
        return '"if", "for", "else", "endif" or "endfor" (write %%{ for a literal %{)'
    if "NAME" in accepted:
        return "a name"
    if "RBRACE" in accepted and isinstance(before[-1], Attribute):
        return '"}" (a block on one line holds only one attribute)'
    if accepted == {"", "EQUALS"}:
        return '"=" (a block on one line cannot hold another block)'
    words = [word for kind, word in _WORDS.items() if kind in accepted]
    return " or ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def _found(token: Token) -> str:
    names = {"NEWLINE": "the end of the line", "END": "the end of the file", "HEREDOC": "a heredoc"}
    if token.kind in ("STRING", "QUOTE"):
        return "a string" if token.kind == "STRING" else "a template"
    return names.get(token.kind) or f'"{token.text[:40]}"'
