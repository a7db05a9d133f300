"""Compares the evaluator with `tofu console` on random expressions.

Values, types and errors are compared. A test runs a sample; for more, and a list of the differences:
`python -m tests.terraform.random_expressions [SEED [COUNT]]`.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.console import (
    ERROR,
    UNKNOWN,
    by_console,
    by_evaluator,
    types_by_console,
    types_by_evaluator,
)

# In a form, a capital between angle brackets stands for an expression of that sort, and A for any.
LEAVES = {
    "S": '""; "a"; "b"; "1"; "true"; "a,b"; "1.25.6"; " A b "; var.text; var.null_allowed; var.pool.size',
    "N": "0; 1; 2; 3; -1; 10; 0.5; 1.25; var.count_as_text",
    "B": "true; false; var.switch_as_text",
    "L": '[]; ["b", "a"]; [2, 1]; var.unique; var.unique_numbers; var.names; var.pair; var.null_list',
    "M": '{}; { a = 1 }; { a = "x", b = "y" }; var.tags; var.pool; var.mixed_map; var.null_object',
    # Collections of collections, where a key or an item too many breaks the common type.
    "C": '{}; []; { a = { x = "1" }, b = { x = 2 } }; { a = { x = "1", y = ["s"] }, b = { x = "2" } }; '
    '{ a = { x = "1", y = ["s"] }, b = { x = "2", y = null } }; '
    '{ a = { x = "1", y = true }, b = { x = "2" } }; '
    '{ a = { y = ["s"] }, b = { y = [] } }; [{ x = 1 }, { x = 1, y = {} }]; [["a"], []]; var.pools',
}
FORMS = {
    "S": '"x${<S>}${<N>}"; "%{ if <B> }${<S>}%{ endif }"; upper(<S>); title(<S>); trimspace(<S>); '
    'join(<S>, <L>); substr(<S>, <N>, <N>); replace(<S>, <S>, <S>); replace(<S>, "/[a1]*/", <S>); '
    'format("%s-%03d", <S>, <N>); format("%v", <A>); tostring(<A>); jsonencode(<A>); trim(<S>, <S>); '
    'coalesce(<S>, <S>); cidrsubnet("10.0.0.0/16", <N>, <N>); <L>[<N>]; <M>[<S>]; element(<L>, <N>); '
    "lookup(<M>, <S>, <S>); one(<L>)",
    "N": "(<N> + <N>); (<N> - <N>); (<N> * <N>); (<N> / <N>); (<N> % <N>); length(<L>); length(<M>); "
    "max(<N>, <N>); floor(<N>); tonumber(<S>); index(<L>, <A>); sum(<L>); coalesce(<N>, <N>)",
    "B": "(<A> == <A>); (<L> != <L>); (<A> == null); (<N> < <N>); (<B> && <B>); (<B> || <B>); (!<B>); "
    "can(<A>); contains(<L>, <A>); alltrue(<L>); startswith(<S>, <S>); tobool(<S>)",
    "L": "[<S>, <S>]; [<A>, <A>]; concat(<L>, <L>); distinct(<L>); compact(<L>); flatten([<L>, <A>]); "
    "keys(<M>); values(<M>); toset(<L>); tolist(<L>); sort(<L>); reverse(<L>); slice(<L>, <N>, <N>); "
    "split(<S>, <S>); range(<N>); setunion(<L>, <L>); setsubtract(<L>, <L>); coalescelist(<L>, <L>); "
    "[for x in <L> : x if <B>]; [for k, x in <L> : k]; [for k, x in <M> : x]; <A>[*]; chunklist(<L>, <N>)",
    "M": "{ a = <A>, b = <A> }; { (<S>) = <S> }; merge(<M>, <M>); tomap(<M>); zipmap(<L>, <L>); "
    "{ for x in <L> : x => <S> }; { for k, x in <M> : x => k... }; { for k, x in <M> : k => x if x != <S> }",
    "C": "{ a = <M>, b = <M> }; { a = <L>, b = <L> }; [<M>, <M>]; [<L>, <L>]; { a = <C> }; [<C>, <C>]; "
    "tomap(<C>); tolist(<C>); toset(<C>); merge(<C>, <C>); concat(<C>, <C>); coalesce(<C>, <C>); "
    'lookup(<C>, "a", <A>); lookup(tomap(<C>), "z", <A>); flatten(<C>); distinct(<C>); values(<C>); '
    "setunion(<C>, <C>); (<B> ? <C> : {}); (<B> ? [] : <C>); (<B> ? <A> : null); coalesce(<A>, <A>)",
}
ANY_SORT = "(<B> ? <=> : <=>); try(<=>, <=>)"
# The share of operands that have the wrong sort, so that conversions and errors are tried too.
MISTYPED = 0.05


def generate(chance, sort, depth, made):
    """`made` gets it and each expression in it, with their operands."""
    if sort == "A" or chance.random() < MISTYPED:
        sort = chance.choice(list(LEAVES))
    operands = []

    def operand(hole):
        operands.append(generate(chance, hole[1], depth - 1, made))
        return operands[-1]

    if depth == 0 or chance.random() < 0.2:
        text = "null" if chance.random() < 0.02 else chance.choice(LEAVES[sort].split("; "))
    else:
        form = chance.choice(f"{FORMS[sort]}; {ANY_SORT}".split("; ")).replace("<=>", f"<{sort}>")
        text = re.sub("<([A-Z])>", operand, form)
    made[text] = operands
    return text


def verdict(expected, actual):
    if actual in (expected, UNKNOWN):
        return "unknown" if actual == UNKNOWN else "equal"
    return "error missed" if expected == ERROR else "false error" if actual == ERROR else "wrong"


def compare(seed, count, folder):
    """How often each verdict was given, and a line for each difference."""
    chance = random.Random(seed)
    made = {}
    while len(made) < count:
        generate(chance, chance.choice("AAC"), chance.randint(1, 3), made)
    expressions = sorted(made, key=len)
    values = dict(zip(expressions, by_console(expressions, folder), strict=True))
    valid = [each for each in expressions if values[each] != ERROR]
    types = dict(zip(valid, types_by_console(valid, folder), strict=True))

    def is_sound(expression):
        return values[expression] != ERROR and all(map(is_sound, made[expression]))

    # An input that is not seen may be the cause of an error, so these have none, even in an operand.
    sound = list(filter(is_sound, valid))
    verdicts, differences = Counter(), []
    for topic, asked, expected, actual in (
        ("value", expressions, values, by_evaluator(expressions, folder)),
        ("type", valid, types, types_by_evaluator(valid, folder)),
        ("value without inputs", sound, values, by_evaluator(sound, folder, blind=True)),
        ("type without inputs", sound, types, types_by_evaluator(sound, folder, blind=True)),
    ):
        for expression, got in zip(asked, actual, strict=True):
            found = verdict(expected[expression], got)
            verdicts[topic, found] += 1
            if found not in ("equal", "unknown"):
                differences.append(f"{topic}, {found}: {expression} is {expected[expression]}, not {got}")
    return verdicts, differences


def main(seed=1, count=3000):
    with tempfile.TemporaryDirectory() as folder:
        verdicts, differences = compare(seed, count, Path(folder))
    print(*differences, dict(verdicts), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
