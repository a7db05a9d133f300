"""The rules' own documentation: the list in each format, and one rule's explanation."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from codemod.engine import Harm, Transform
from codemod.report.display import Ansi, View, inert_json, join_lines
from codemod.report.patch import paint_diff_line
from codemod.report.text import HARMS

_PAGE_WIDTH = 110


def render_rule_list(transforms: Iterable[Transform], view: View) -> str:
    ordered = _harmful_first(transforms)
    width = max((len(transform.name) for transform in ordered), default=0)
    return join_lines(
        f"{view.paint(rule.name.ljust(width), Ansi.BOLD)}  {rule.harm.value:8}  {view.paint(_summary(rule))}"
        for rule in ordered
    )


def render_rules_json(transforms: Iterable[Transform], view: View) -> str:
    rules = [
        {
            "name": rule.name,
            "harm": rule.harm,
            "needs_plan": rule.needs_plan,
            **asdict(rule.doc),
            "options": {name: asdict(option) for name, option in rule.options.items()},
        }
        for rule in _harmful_first(transforms)
    ]
    return inert_json(rules)


def render_rules_markdown(transforms: Iterable[Transform], view: View) -> str:
    rules = list(transforms)
    return join_lines(["# Rules", "", *rule_table(rules, ""), *rule_entries(rules)])


RULE_FORMATS = {"text": render_rule_list, "json": render_rules_json, "markdown": render_rules_markdown}


def render_explanation(rule: Transform, view: View) -> str:
    lines = [f"{view.paint(rule.name, Ansi.BOLD)}: {view.paint(_summary(rule))}"]
    for title, text in _sections(rule):
        lines += ["", view.paint(title, Ansi.BOLD)]
        lines += map(view.paint, _wrap(text, view.width or _PAGE_WIDTH, "  ", "  "))
    if rule.doc.example:
        lines += ["", view.paint("Example", Ansi.BOLD)]
        lines += (f"  {paint_diff_line(line, view)}" for line in _example(rule))
    return join_lines(lines)


def rule_table(rules: Iterable[Transform], file_name: str) -> Iterator[str]:
    yield from ("| Rule | Harm | Summary |", "|---|---|---|")
    for rule in _harmful_first(rules):
        summary = _summary(rule).replace("|", "\\|")
        yield f"| [{rule.name}]({file_name}#{rule.name}) | {rule.harm} | {summary} |"


def rule_entries(rules: Iterable[Transform]) -> Iterator[str]:
    for rule in _harmful_first(rules):
        yield from ("", f"## {rule.name}", "", _summary(rule), "")
        for title, text in _sections(rule):
            yield from _wrap(f"- **{title}:** {text}", _PAGE_WIDTH, "", "  ")
        if rule.doc.example:
            yield from ("", "```diff", *_example(rule), "```")


def _harmful_first(transforms: Iterable[Transform]) -> list[Transform]:
    return sorted(transforms, key=lambda rule: (list(Harm).index(rule.harm), rule.name))


def _summary(rule: Transform) -> str:
    return " ".join(rule.doc.summary.split()) + (" Needs `--plan`." if rule.needs_plan else "")


def _sections(rule: Transform) -> Iterator[tuple[str, str]]:
    doc = rule.doc
    sections = {
        "Cause": doc.cause,
        "Edit": doc.edit,
        "Effect": doc.effect,
        "Harm": HARMS[rule.harm].capitalize() + ".",
        "Versions": doc.versions,
    }
    for name, option in rule.options.items():
        default, *others = option.choices
        choices = ", ".join([f"`{default}` (default)", *(f"`{choice}`" for choice in others)])
        sections[f"Setting `{name}`"] = f"{option.description} One of {choices}."
    sections["Upstream"] = doc.link
    return ((title, text) for title, text in sections.items() if text)


def _example(rule: Transform) -> list[str]:
    return [line.rstrip() for line in rule.doc.example.strip("\n").rstrip().split("\n")]


def _wrap(text: str, width: int, first: str, rest: str) -> list[str]:
    return textwrap.wrap(
        " ".join(text.split()),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
