"""Renders docs/rules/ from the rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from codemod import Harm, Transform
from codemod.report import join_lines
from codemod.report.reference import rule_entries, rule_table
from codemod.report.text import HARMS

_GENERATED = "<!-- Generated from the rules. To update: make golden -->"
_INDEX_HEAD = f"""\
# Rules

{_GENERATED}

Each rule knows one cause of drift, and the edit that ends it. `tfmend explain RULE` prints a rule's text.
Its settings go under `[rules.NAME]` in [tfmend.toml](../configuration.md).

| Harm | The worst that the problem does if it is left |
|---|---|"""


@dataclass(frozen=True, slots=True)
class ServicePage:
    """The rules for one service, as a page of the manual."""

    file_name: str
    title: str
    rules: Sequence[Transform]


def render_manual(pages: Sequence[ServicePage]) -> dict[str, str]:
    """The text of each service's page and of their index, by file name."""
    index = [_INDEX_HEAD, *(f"| {harm} | {HARMS[harm].capitalize()} |" for harm in Harm)]
    files = {}
    for page in pages:
        index += ["", f"## [{page.title}]({page.file_name})", "", *rule_table(page.rules, page.file_name)]
        head = [f"# {page.title}", "", _GENERATED, "", "[All rules](README.md)", ""]
        files[page.file_name] = join_lines([*head, *rule_table(page.rules, ""), *rule_entries(page.rules)])
    return {"README.md": join_lines(index), **files}
