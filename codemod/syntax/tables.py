"""The LALR tables that lark compiles from hcl.lark.

They ship beside the grammar as plain text, so a run writes no cache and unpickles nothing. After a checksum,
each line is a state: its shifts, and after each `;` a token and the rule that it ends.
"""

import zlib
from pathlib import Path
from typing import Any, TypedDict

GRAMMAR = Path(__file__).with_name("hcl.lark")
CACHE = Path(__file__).with_name("hcl.tables.txt")

# The symbol that a rule makes, its length, and the name of its builder.
Rule = tuple[str, int, str]


class State(TypedDict):
    shift: dict[str, int]
    # For the tokens that are not shifted. The key "" stands for any other token.
    reduce: dict[str, Rule]


def load() -> list[State]:
    """The cached tables, or fresh ones if the grammar has changed. The first state is the start."""
    grammar = GRAMMAR.read_text(encoding="utf-8")
    try:
        checksum, rows = CACHE.read_text(encoding="utf-8").split("\n", 1)
    except (OSError, ValueError):
        return compile_grammar(grammar)
    if checksum != _checksum(grammar, rows):
        return compile_grammar(grammar)
    return [_read_state(row) for row in rows.splitlines()]


def _read_state(row: str) -> State:
    shifts, *reductions = row.split(";")
    words, rules = shifts.split(), [each.split(",") for each in reductions]
    return {
        "shift": dict(zip(words[::2], map(int, words[1::2]), strict=True)),
        "reduce": {kind: (symbol, int(length), builder) for kind, symbol, length, builder in rules},
    }


def _row(state: State) -> str:
    shifts = " ".join(f"{symbol} {target}" for symbol, target in state["shift"].items())
    return shifts + "".join(f";{kind},{','.join(map(str, rule))}" for kind, rule in state["reduce"].items())


def compile_grammar(grammar: str) -> list[State]:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    table = Lark(grammar, parser="lalr", lexer="basic").parser.parser._parse_table
    # Our states are chains of lark's, numbered in order of discovery, as lark's own numbers vary by run.
    order: list[tuple[int, ...]] = [(table.start_states["start"],)]
    states: list[State] = []
    for chain in order:
        shift: dict[str, int] = {}
        for number in chain:
            for symbol, (action, _) in sorted(table.states[number].items()):
                if action is Shift and symbol not in shift:
                    target = _chain_after(table.states, number, symbol)
                    if target not in order:
                        order.append(target)
                    shift[str(symbol)] = order.index(target)
        states.append({"shift": shift, "reduce": _reductions(table.states[chain[-1]])})
    return states


def _chain_after(states: Any, number: int, symbol: str) -> tuple[int, ...]:
    """The state after a symbol, and those that rules such as `operand: term` lead on to.

    Merging them spares the parser three idle steps for each value.
    """
    target = states[number][symbol][1]
    rule = _reductions(states[target]).get("")
    return (target,) if rule is None or rule[2] else (target, *_chain_after(states, number, rule[0]))


def dump() -> str:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    rows = "".join(f"{_row(state)}\n" for state in compile_grammar(grammar))
    return f"{_checksum(grammar, rows)}\n{rows}"


def _reductions(actions: dict[str, Any]) -> dict[str, Rule]:
    """Make the most frequent rule the default, as yacc does."""
    rules = {str(symbol): rule for symbol, (_, rule) in sorted(actions.items()) if not isinstance(rule, int)}
    if not rules:
        return {}
    default = max(rules.values(), key=list(rules.values()).count)
    kept = {symbol: rule for symbol, rule in rules.items() if rule != default} | {"": default}
    return {
        symbol: (str(rule.origin.name), len(rule.expansion), str(rule.alias or ""))
        for symbol, rule in kept.items()
    }


def _checksum(grammar: str, rows: str) -> str:
    return str(zlib.crc32((grammar + rows).encode("utf-8")))


if __name__ == "__main__":
    CACHE.write_text(dump(), encoding="utf-8", newline="\n")
