"""Reads the tables that lie beside this file: a resource type, then indented lines of `heading: paths`."""

from pathlib import Path


def read_table(name: str) -> dict[str, dict[str, str]]:
    """For each resource type, the heading of each dotted path."""
    table: dict[str, dict[str, str]] = {}
    headings: dict[str, str] = {}
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith(" "):
            heading, _, paths = line.strip().partition(":")
            headings.update(dict.fromkeys(paths.split(), heading))
        elif line and not line.startswith("#"):
            headings = table[line] = {}
    return table
