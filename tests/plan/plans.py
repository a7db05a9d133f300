"""Small plans for tests, and short ways to look at what was read."""

import json
from pathlib import Path
from textwrap import dedent, indent

from codemod.plan.reading import parse_plan

DATA = Path(__file__).parent / "data"
CASES = sorted(folder.name for folder in DATA.iterdir())


def saved(case, name="plan.txt"):
    return (DATA / case / name).read_text(encoding="utf-8")


def read(text):
    return parse_plan(text.encode() if isinstance(text, str) else text, "plan")


def resource_text(body, name="main", verdict="will be updated in-place", marker="~"):
    """A resource as plan text. The body's least indented line has a marker."""
    lines = indent(dedent(body).strip("\n"), " " * 6)
    return (
        f'  # azurerm_x.{name} {verdict}\n{marker:>3} resource "azurerm_x" "{name}" {{\n{lines}\n    }}\n\n'
    )


def json_entry(before, after, address="azurerm_x.main", actions=("update",), **change):
    return {"address": address, "change": {"actions": actions, "before": before, "after": after, **change}}


def json_text(*entries, **top):
    return json.dumps({"format_version": "1.2", "resource_changes": entries, **top})


def changes(text):
    (resource,) = read(text).resources
    return resource.changes


def values(text):
    return [(change.path, change.live, change.planned) for change in changes(text)]


def text_values(body):
    return values(resource_text(body))


def json_values(before, after, **change):
    return values(json_text(json_entry(before, after, **change)))
