"""Fuzzes the plan readers: any input gives a Plan or a PlanError.

pip install atheris
python tests/fuzz/fuzz_plan_text.py CORPUS_FOLDER -max_total_time=600 -max_len=4096

Seed the folder with the plans in tests/plan/data.
"""

import sys

import atheris

with atheris.instrument_imports(include=["codemod"]):
    from codemod.plan import PlanError, decoding, json_plan, parse_address, text_plan  # noqa: F401
    from codemod.plan.reading import parse_plan


def check_plain(value):
    """None of the readers' own types, which may hold secrets, is left in the model."""
    if isinstance(value, list | dict):
        assert type(value) in (list, dict)
        for item in value.values() if isinstance(value, dict) else value:
            check_plain(item)
    else:
        assert type(value).__module__ != "codemod.plan.raw"


def read(data):
    try:
        plan = parse_plan(data, "fuzz")
    except PlanError:
        return
    for resource in plan.resources:
        assert parse_address(str(resource.address)) == resource.address
        check_plain(resource.live)
        for change in resource.changes:
            assert change.path
            check_plain([change.live, change.planned, change.removed_items, change.added_items])


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
