"""The rows that say which arguments become an id, and how it can be written."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codemod.rules.ids.lookups import Lookup
from codemod.rules.ids.templates import placeholders

OWNER = "owner"


@dataclass(frozen=True, slots=True)
class Form:
    """One way to write the id."""

    # HCL in which the old arguments, the lookups and `owner` stand as bare names.
    code: str = OWNER
    # The type of the block that the first argument of `match` is traced to, and what is read from it.
    owner: str = ""
    attribute: str = "id"
    # For old arguments: the owner's attribute that each must be.
    match: Mapping[str, str] = field(default_factory=dict)
    # Why it may be wrong. Such a form is written only with --unsafe-fixes.
    doubt: str = ""

    @property
    def names(self) -> frozenset[str]:
        return placeholders(self.code) | set(self.match)


@dataclass(frozen=True, slots=True)
class IdRow:
    resources: Sequence[str]
    old: Sequence[str]
    new: str
    # Best first. One applies if it uses just the old arguments that the block sets.
    forms: Sequence[Form]
    since: str = ""
    # For readers of an old argument: its position among the parts of the id between slashes.
    segments: Mapping[str, int] = field(default_factory=dict)
    # The attributes whose value changes with the edit, each with the one that keeps it, or else "".
    changing: Mapping[str, str] = field(default_factory=dict)
    # Arguments of other blocks that want the new value of a changing attribute.
    following: Sequence[str] = ()
    # The old arguments took the group in any case, or not at all, so the state may spell it otherwise.
    any_case: bool = False


@dataclass(frozen=True, slots=True)
class IdTable:
    rows: Mapping[str, IdRow]
    lookups: Mapping[str, Lookup]
    # For the types whose names are unique: code that finds the id from `name`.
    searches: Mapping[str, str]


def load_ids(path: Path, shared: Path) -> IdTable:
    """`shared` holds the lookups and the searches."""
    table, common = (tomllib.loads(each.read_text("utf-8")) for each in (path, shared))
    rows = map(id_row, table["rows"])
    lookups = {name: Lookup(**snake_case(each)) for name, each in common["lookups"].items()}
    return IdTable({type_: row for row in rows for type_ in row.resources}, lookups, common["searches"])


def id_row(row: Mapping[str, Any]) -> IdRow:
    return IdRow(**{**snake_case(row), "forms": [Form(**form) for form in row["forms"]]})


def snake_case(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): value for key, value in table.items()}
