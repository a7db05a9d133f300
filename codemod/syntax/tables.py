"""The LALR tables that lark compiles from hcl.lark.

They ship beside the grammar as plain JSON, so a run writes no cache and unpickles nothing.
"""

import json
import zlib
from pathlib import Path
from typing import Any, TypedDict

GRAMMAR = Path(__file__).with_name("hcl.lark")
CACHE = Path(__file__).with_name("hcl.tables.json")


class State(TypedDict):
    shift: dict[str, int]
    # Symbol, length and builder of the rule to reduce by, for each token that is not shifted.
    # The key "" stands for any other token.
    reduce: dict[str, tuple[str, int, str | None]]


def load() -> list[State]:
    """The cached tables, or fresh ones if the grammar has changed. The first state is the start."""
    grammar = GRAMMAR.read_text(encoding="utf-8")
    try:
        cached = json.loads(CACHE.read_bytes())
    except (OSError, ValueError):
        return compile_grammar(grammar)
    states: list[State] = cached["states"]
    return states if cached["grammar"] == _checksum(grammar) else compile_grammar(grammar)


def compile_grammar(grammar: str) -> list[State]:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    table = Lark(grammar, parser="lalr", lexer="basic").parser.parser._parse_table
    # lark numbers its states differently on each run, so number them in order of discovery.
    order = [table.start_states["start"]]
    states: list[State] = []
    for number in order:
        actions = sorted(table.states[number].items())
        shifts = {str(symbol): target for symbol, (action, target) in actions if action is Shift}
        order += [target for target in dict.fromkeys(shifts.values()) if target not in order]
        rules = {str(symbol): rule for symbol, (action, rule) in actions if action is not Shift}
        shift = {symbol: order.index(target) for symbol, target in shifts.items()}
        states.append({"shift": shift, "reduce": _reductions(rules)})
    return states


def dump() -> str:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    rows = ",\n".join(json.dumps(state, separators=(",", ":")) for state in compile_grammar(grammar))
    return f'{{"grammar":{_checksum(grammar)},"states":[\n{rows}\n]}}\n'


def _reductions(rules: dict[str, Any]) -> dict[str, tuple[str, int, str | None]]:
    """Make the most frequent rule the default, as yacc does."""
    if not rules:
        return {}
    default = max(rules.values(), key=list(rules.values()).count)
    kept = {symbol: rule for symbol, rule in rules.items() if rule != default} | {"": default}
    return {
        symbol: (str(rule.origin.name), len(rule.expansion), rule.alias and str(rule.alias))
        for symbol, rule in kept.items()
    }


def _checksum(grammar: str) -> int:
    return zlib.crc32(grammar.encode("utf-8"))


if __name__ == "__main__":
    CACHE.write_text(dump(), encoding="utf-8", newline="\n")
