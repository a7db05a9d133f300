"""What Terraform said of a root, and what the difference between two such observations means.

An error can quote source lines, variables and API responses, even in its summary. So its text is only
compared and classified. What is shown is its place, and its summary if that is one of Terraform's fixed ones.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from codemod.plan import Action, Plan, ResourceAddress

_FIXED_SUMMARIES = re.compile(
    r"Unsupported (argument|attribute|block type|(Terraform|OpenTofu) Core version)"
    r"|Missing (required argument|required provider|resource instance key|map element)"
    r"|Reference to undeclared (input variable|local value|module|resource)"
    r"|Duplicate (variable declaration|local value definition|lifecycle block|module call|output definition)"
    r"|Invalid (expression|reference|index|operand|function argument|for_each argument|count argument"
    r"|value for (input )?variable|default value for variable|dynamic for_each value|combination of arguments"
    r"|template interpolation value|provider configuration|version constraint)"
    r"|Incorrect attribute value type|Inconsistent (conditional result types|dependency lock file)"
    r"|(Resource|Module output value) (pre|post)condition failed|(Resource i|I)nstance cannot be destroyed"
    r"|No value for required variable|Conflicting configuration arguments|Attribute redefined|Null condition"
    r"|Error in function call|Call to unknown function|Attempt to (get attribute from|index) null value"
    r"|Module not installed|Failed to (query available provider packages|install provider|download module)"
)
_NEEDS_INIT = re.compile(
    r"\b(terraform|tofu)\s+init\b|Module not installed|Required plugins are not installed"
    r"|Backend initialization required|no package for \S+ \S+ cached|missing or corrupted provider plugins"
)
_SIGN_IN = re.compile(r"az login|Azure CLI|AADSTS\d|building (account|AzureRM Client)|AzureCli Authorizer")
_TEXT_ERROR = re.compile(r"^[│\s]*Error: ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """Two are equal if they are the same error, though a fix has moved its lines."""

    summary: str = field(repr=False)
    file: str = ""
    # The block that holds it.
    context: str = field(default="", repr=False)
    detail: str = field(default="", compare=False, repr=False)
    line: int = field(default=0, compare=False)

    @property
    def needs_init(self) -> bool:
        return bool(_NEEDS_INIT.search(f"{self.summary}\n{self.detail}"))

    @property
    def is_state_lock(self) -> bool:
        return self.summary.startswith("Error acquiring the state lock")

    @property
    def is_prevented_destroy(self) -> bool:
        return self.summary.lower().endswith("instance cannot be destroyed")

    def describe(self) -> str:
        if _FIXED_SUMMARIES.fullmatch(self.summary):
            what = self.summary
        elif self.summary.startswith("Cycle: "):
            what = "Cycle"
        elif _SIGN_IN.search(f"{self.summary}\n{self.detail}"):
            what = "The provider could not sign in"
        else:
            what = "Not quoted, as it may hold a secret"
        return f"{what}, at {self.file}:{self.line}" if self.file else what


def read_errors(stdout: bytes, stderr: bytes) -> tuple[Diagnostic, ...]:
    """From the output of `validate -json` or `plan -json`, or else from plain text."""
    records = _records(stdout.decode("utf-8", "replace"))
    if errors := tuple(_diagnostic(record) for record in records if record.get("severity") == "error"):
        return errors
    _, *texts = _TEXT_ERROR.split((stdout + b"\n" + stderr).decode("utf-8", "replace"))
    return tuple(Diagnostic(text.partition("\n")[0].strip(), detail=text) for text in texts)


def _records(text: str) -> Iterator[dict[str, Any]]:
    """Each value that starts a line is tried, since wrappers print lines of their own."""
    decoder = json.JSONDecoder()
    for start in re.finditer(r"^\{", text, re.MULTILINE):
        try:
            message, _ = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        listed = message.get("diagnostics")
        found = listed if isinstance(listed, list) else [message.get("diagnostic")]
        yield from (record for record in found if isinstance(record, dict))


def _diagnostic(record: dict[str, Any]) -> Diagnostic:
    line = _at(record, "range", "start", "line")
    return Diagnostic(
        summary=str(record.get("summary", "")),
        file=str(_at(record, "range", "filename") or ""),
        context=str(record.get("address") or _at(record, "snippet", "context") or ""),
        detail=str(record.get("detail", "")),
        line=line if isinstance(line, int) else 0,
    )


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


_HARMS = {Action.REPLACE: "replace", Action.DELETE: "destroy"}
_VERBS = _HARMS | {Action.CREATE: "add", Action.UPDATE: "change"}
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Observation:
    errors: tuple[Diagnostic, ...] = ()
    plan: Plan | None = None
    # The plan with its unchanged resources too, if that was asked for.
    whole_plan: Plan | None = None
    # The one that gave the errors.
    command: str = "validate"


def harm(before: Observation, after: Observation) -> str | None:
    """The errors, replacements and destroys that only `after` has, in words that follow "it"."""
    if added := Counter(after.errors) - Counter(before.errors):
        return f"adds an error ({next(iter(added)).describe()})"
    if before.plan is not None and after.plan is None:
        return "makes the plan fail"
    known = _destructive(before)
    if new := [each for each in _destructive(after) if each not in known]:
        named = ", ".join(f"{_HARMS[action]} {address}" for action, address in new[:_MOST_NAMED])
        rest = f" and {len(new) - _MOST_NAMED} more" if len(new) > _MOST_NAMED else ""
        return f"makes the plan {named}{rest}"
    return None


def summarize(before: Observation, after: Observation) -> str:
    if before.plan is not None:
        return f"{count_changes(before)} -> {count_changes(after)}"
    if after.errors:
        return f"validate fails as it did before, which may hide new errors ({after.errors[0].describe()})"
    return "validate passed"


def count_changes(observation: Observation) -> str:
    counts = Counter(change.action for change in (observation.plan.resources if observation.plan else ()))
    words = ", ".join(f"{counts[action]} to {verb}" for action, verb in _VERBS.items() if counts[action])
    return (words or "no changes") + " (stopped by prevent_destroy)" * bool(observation.errors)


def _destructive(observation: Observation) -> list[tuple[Action, ResourceAddress]]:
    changes = observation.plan.resources if observation.plan else ()
    return [(change.action, change.address) for change in changes if change.action in _HARMS]
