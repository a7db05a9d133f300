"""Compiles hcl.lark to the LALR tables that the parser runs. `make tables` writes them.

Each line is a state, the first being the start: its shifts, and after each `;` a token and the rule that
it ends.
"""

from typing import Any, TypedDict

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from codemod.syntax.parser import TABLES

GRAMMAR = TABLES.with_name("hcl.lark")

# The symbol that a rule makes, its length, and the name of its builder.
Rule = tuple[str, int, str]


class ParserState(TypedDict):
    shift: dict[str, int]
    # For the tokens that are not shifted. The key "" stands for any other token.
    reduce: dict[str, Rule]


def tables_text() -> str:
    return "".join(f"{_row(state)}\n" for state in compile_grammar(GRAMMAR.read_text(encoding="utf-8")))


def _row(state: ParserState) -> str:
    shifts = " ".join(f"{symbol} {target}" for symbol, target in state["shift"].items())
    return shifts + "".join(f";{kind},{','.join(map(str, rule))}" for kind, rule in state["reduce"].items())


def compile_grammar(grammar: str) -> list[ParserState]:
    # lark has no public way to its table.
    table = Lark(grammar, parser="lalr", lexer="basic").parser.parser._parse_table
    # Our states are chains of lark's, numbered in order of discovery, as lark's own numbers vary by run.
    order: list[tuple[int, ...]] = [(table.start_states["start"],)]
    states: list[ParserState] = []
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


if __name__ == "__main__":
    TABLES.write_text(tables_text(), encoding="utf-8", newline="\n")
