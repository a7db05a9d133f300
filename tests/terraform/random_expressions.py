"""Compares the evaluator with `tofu console` on random expressions.

Run it by hand: `python -m tests.terraform.random_expressions [SEED [COUNT]]`.
It lists each difference. Expect those that turn on the type of a null or on a check of types alone.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.console import ERROR, UNKNOWN, by_console, by_evaluator

# In a form, a capital between angle brackets stands for an expression of that sort, and A for any.
LEAVES = {
    "S": '""; "a"; "b"; "1"; "true"; "a,b"; "1.25.6"; " A b "; var.text; var.null_allowed; var.pool.size',
    "N": "0; 1; 2; 3; -1; 10; 0.5; 1.25; var.count_as_text",
    "B": "true; false; var.switch_as_text",
    "L": '[]; ["b", "a"]; [2, 1]; var.unique; var.unique_numbers; var.names; var.pair; var.null_list',
    "M": '{}; { a = 1 }; { a = "x", b = "y" }; var.tags; var.pool; var.mixed_map; var.null_object',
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
    "{ for x in <L> : x => <S> }; { for k, x in <M> : x => k... }",
}
ANY_SORT = "(<B> ? <=> : <=>); try(<=>, <=>)"
# The share of operands that have the wrong sort, so that conversions and errors are tried too.
MISTYPED = 0.05


def generate(chance, sort, depth):
    if sort == "A" or chance.random() < MISTYPED:
        sort = chance.choice(list(LEAVES))
    if depth == 0 or chance.random() < 0.2:
        return "null" if chance.random() < 0.02 else chance.choice(LEAVES[sort].split("; "))
    form = chance.choice(f"{FORMS[sort]}; {ANY_SORT}".split("; ")).replace("<=>", f"<{sort}>")
    return re.sub("<([A-Z])>", lambda hole: generate(chance, hole[1], depth - 1), form)


def verdict(expected, actual):
    if actual in (expected, UNKNOWN):
        return "unknown" if actual == UNKNOWN else "equal"
    return "error missed" if expected == ERROR else "false error" if actual == ERROR else "wrong value"


def main(seed=1, count=3000):
    chance = random.Random(seed)
    expressions = sorted({generate(chance, "A", chance.randint(1, 3)) for _ in range(count)}, key=len)
    with tempfile.TemporaryDirectory() as folder:
        expected = by_console(expressions, Path(folder))
        actual = by_evaluator(expressions, Path(folder))
    verdicts = list(map(verdict, expected, actual))
    for found, expression, wanted, got in zip(verdicts, expressions, expected, actual, strict=True):
        if found not in ("equal", "unknown"):
            print(f"{found}: {expression} is {wanted}, not {got}")
    print(dict(Counter(verdicts)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
