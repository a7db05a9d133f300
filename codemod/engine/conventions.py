"""A team's conventions for pull requests, from the command line or the `[pr]` table of tfmend.toml."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from codemod.errors import UsageError, did_you_mean

PLACEHOLDERS = ("summary", "rule", "root")

_KEYS = ("title", "commit-message", "reviewers", "assignees", "work-items", "dashboard")
_BRACES = r"\{\{|\}\}|\{([^{}]*)\}|[{}]"
# GitHub's limit on the reviewers of one request.
_MOST_NAMES = 15
_LONGEST_TITLE = 150


class Conventions(NamedTuple):
    """What is empty has not been set."""

    # Templates.
    title: str = ""
    commit_message: str = ""
    reviewers: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    work_items: tuple[int, ...] = ()
    dashboard: bool | None = None

    def over(self, other: "Conventions") -> "Conventions":
        return Conventions(
            self.title or other.title,
            self.commit_message or other.commit_message,
            self.reviewers or other.reviewers,
            self.assignees or other.assignees,
            self.work_items or other.work_items,
            other.dashboard if self.dashboard is None else self.dashboard,
        )


def read_conventions(table: Mapping[str, object], where: str) -> Conventions:
    """`where` names the table in errors. Raises UsageError."""
    for key in table:
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f" The keys are {', '.join(_KEYS)}."
            raise UsageError(f'{where} has no key "{key}".{hint}')

    def text(key: str) -> str | None:
        value = table.get(key)
        if value is not None and not isinstance(value, str):
            raise UsageError(f"{where} {key} must be a string.")
        return value

    def items(key: str, kinds: tuple[type, ...], example: str) -> list[str]:
        value = table.get(key, [])
        if not isinstance(value, list) or not all(type(item) in kinds for item in value):
            raise UsageError(f"{where} {key} must be a list, such as {example}.")
        return list(map(str, value))

    dashboard = table.get("dashboard")
    if dashboard is not None and not isinstance(dashboard, bool):
        raise UsageError(f"{where} dashboard must be true or false, without quotes.")
    return Conventions(
        title_template(text("title"), f"{where} title"),
        template(text("commit-message"), f"{where} commit-message"),
        people(items("reviewers", (str,), '["ana", "acme/platform"]'), f"{where} reviewers"),
        people(items("assignees", (str,), '["ana"]'), f"{where} assignees"),
        work_items(items("work-items", (int, str), "[1234]"), f"{where} work-items"),
        dashboard,
    )


def template(text: str | None, where: str) -> str:
    """Raises UsageError, as do the other readers of one setting."""
    if text is None:
        return ""
    text = "\n".join(line.rstrip() for line in text.strip().split("\n"))
    if not text:
        raise UsageError(f"{where} is empty.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", text):
        raise UsageError(f"{where} holds a control character, or a byte that is not UTF-8.")
    for match in re.finditer(_BRACES, text):
        if match[0] in ("{", "}"):
            raise UsageError(f'{where} has a lone "{match[0]}". Write "{match[0] * 2}" for a brace.')
        if match[1] is not None and match[1] not in PLACEHOLDERS:
            known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
            raise UsageError(
                f'{where} has the unknown placeholder "{match[0]}". The placeholders are {known}.'
            )
    return text


def title_template(text: str | None, where: str) -> str:
    text = template(text, where)
    if "\n" in text or len(text) > _LONGEST_TITLE:
        raise UsageError(f"{where} must be one line of at most {_LONGEST_TITLE} characters.")
    return text


def fill(text: str, values: Mapping[str, str]) -> str:
    """A value is never read as a template."""
    return re.sub(_BRACES, lambda match: values[match[1]] if match[1] else match[0][0], text)


def people(names: Iterable[str], where: str) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(name.strip().removeprefix("@") for name in names))
    if not all(name and name.isprintable() for name in found):
        raise UsageError(f"{where} has a name that is empty, or holds a control character.")
    if len(found) > _MOST_NAMES:
        raise UsageError(f"{where} has more than {_MOST_NAMES} names.")
    return found


def work_items(ids: Iterable[str], where: str) -> tuple[int, ...]:
    found = []
    for text in ids:
        match = re.fullmatch(r"(?:(?:AB)?#)?([1-9][0-9]{0,8})", text.strip())
        if not match:
            raise UsageError(f'{where}: "{text}" is not the number of a work item.')
        found.append(int(match[1]))
    if len(found) > _MOST_NAMES:
        raise UsageError(f"{where} has more than {_MOST_NAMES} work items.")
    return tuple(dict.fromkeys(found))
