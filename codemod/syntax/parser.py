"""Runs the LALR tables over the lexer's tokens. It keeps its own stack, so no input makes it recurse."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, cast

from codemod.syntax.builders import BUILDERS, build_file
from codemod.syntax.diagnosis import check_encoding, locate, unexpected
from codemod.syntax.errors import Fault
from codemod.syntax.lexer import KEYWORDS, Lexer
from codemod.syntax.nodes import Attribute, Block, Expression, File, Token
from codemod.syntax.strings import BOM

# scripts/grammar_tables.py writes them from hcl.lark, and describes their form.
TABLES = Path(__file__).with_name("hcl.tables.txt")

# A state maps a symbol to the next state, or to a rule: (symbol, length, builder).
_State = dict[str, Any]
# The grammar knows an expression only as a value.
_ASSIGNMENT = (Token("NAME", "", 0, 0), Token("EQUALS", "", 0, 0))


def parse(source: bytes) -> File:
    """The tree of a file in HCL's native syntax. Raises ParseError."""
    check_encoding(source)
    return parse_text(source.decode("utf-8", "surrogateescape"))


def parse_text(text: str) -> File:
    lexer = Lexer(text)
    try:
        return build_file(_run(lexer, _after_bom(lexer) if text.startswith(BOM) else lexer.tokens()))
    except Fault as fault:
        raise locate(fault, text) from None


def parse_tokens(text: str, tokens: Iterable[Token]) -> File:
    """For a text that is lexed already. Raises Fault, of which `parse_text` can say more."""
    return build_file(_run(Lexer(text), tokens))


def parse_item(text: str, start: int) -> Attribute | Block:
    """The top-level item that starts at an offset."""
    lexer = Lexer(text)
    try:
        return build_file(_run(lexer, _first_item(lexer, start))).body.items[0]
    except Fault as fault:
        raise locate(fault, text) from None


def parse_expression(code: str) -> Expression:
    """One expression, which may run over several lines as if it stood in parentheses."""
    # A heredoc's closing marker needs a line end after it.
    lexer = Lexer(code + "\n")
    try:
        return read_expression(lexer, lexer.tokens(lines_count=False))
    except Fault as fault:
        raise locate(fault, code) from None


def read_expression(lexer: Lexer, tokens: Iterable[Token]) -> Expression:
    """Raises Fault."""
    _, attribute, _ = _run(lexer, chain(_ASSIGNMENT, tokens))
    return cast(Attribute, attribute).value


def parse_template(text: str) -> Expression:
    """The text of a template file. Raises ParseError."""
    lexer = Lexer(text)
    try:
        return read_expression(lexer, lexer.bare_template())
    except Fault as fault:
        raise locate(fault, text) from None


def _after_bom(lexer: Lexer) -> Iterator[Token]:
    tokens = lexer.tokens(len(BOM))
    first = next(tokens)
    return chain((first._replace(leading=BOM + first.leading),), tokens)


def _first_item(lexer: Lexer, start: int) -> Iterator[Token]:
    for token in lexer.tokens(start):
        yield token
        if token.kind == "NEWLINE" and not lexer.open:
            yield Token("END", "", token.end, token.end)
            return


def _run(lexer: Lexer, tokens: Iterable[Token]) -> list[Any]:
    """What the rule `start` matched."""
    state = _start_state()
    # For each value, the state that it was read in.
    states: list[_State] = []
    values: list[Any] = []
    for token in tokens:
        kind = token[0]
        while type(action := state.get(kind) or state[""]) is tuple:
            symbol, length, build = action
            if length == 1:
                values[-1] = build([values[-1]])
            elif length:
                matched = values[-length:]
                del values[1 - length :], states[1 - length :]
                values[-1] = build(matched)
            else:
                states.append(state)
                values.append(build([]))
            state = states[-1][symbol]
        if action is None:
            raise unexpected(token, set(state), values, lexer)
        states.append(state)
        values.append(token)
        state = action
    return values


@cache
def _start_state() -> _State:
    rows = TABLES.read_text(encoding="utf-8").splitlines()
    states: list[_State] = [{"": None} for _ in rows]
    for state, row in zip(states, rows, strict=True):
        shifts, *reductions = row.split(";")
        for kind, symbol, length, builder in (each.split(",") for each in reductions):
            state[kind] = (symbol, int(length), BUILDERS[builder])
        words = shifts.split()
        for symbol, target in zip(words[::2], words[1::2], strict=True):
            state[symbol] = states[int(target)]
        if "NAME" in state:
            state.update({kind: state["NAME"] for kind in KEYWORDS.values() if kind not in state})
    return states[0]
