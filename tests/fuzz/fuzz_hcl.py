"""Fuzzes the parsers: `python -m tests.fuzz.fuzz_hcl CORPUS_FOLDER -max_total_time=600`. Needs atheris.

Each input is held to tests/syntax/invariants.py, which also compares the on-demand tree with the parser's.
"""

import sys

import atheris

with atheris.instrument_imports(include=["codemod.syntax"]):
    import codemod.syntax.json_config  # noqa: F401
    from tests.syntax.invariants import check_json, check_native


def check(data):
    check_native(data)
    check_json(data, "a.tf.json")
    check_json(data, "a.tfvars.json")


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
