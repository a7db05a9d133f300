"""The rows for types that have a successor, and for blocks that become resources."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from codemod.rules.ids.table import IdRow, id_row, snake_case


@dataclass(frozen=True, slots=True)
class Arguments:
    """How the old arguments become the new ones. Paths are dotted, and are those of the old type.

    In code, a bare name stands for an old argument, or null; `sku__size` is `size` in the block `sku`.
    """

    # The new last name. Readers follow.
    rename: Mapping[str, str] = field(default_factory=dict)
    # New arguments, with their code. One that comes out as null is left out.
    compute: Mapping[str, str] = field(default_factory=dict)
    # The old defaults, where the successor has others.
    default: Mapping[str, str] = field(default_factory=dict)
    drop: Sequence[str] = ()
    # Arguments that switch their block off. The successor has no such switch, so the block goes instead.
    switch: Sequence[str] = ()
    # New arguments that the old type left to Azure. They are ignored if unset, where the successor has them.
    ignore: Sequence[str] = ()
    # Arguments that force replacement, and that an import leaves empty. They are always ignored.
    unread: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class TypeRow:
    # With `data.` for a data source.
    type: str
    # With several, the plug-in's function `choose` picks one.
    successors: Sequence[str]
    arguments: Arguments
    # Code for the id to import, from the new arguments. A row without one only gives its advice.
    id: str = ""
    # The first release of the old major that has the successor.
    since: str = "0"
    to_id: IdRow | None = None
    # Only the blocks that set this argument change their type.
    only_with: str = ""
    choose: str = ""
    # Sentences: what to do by hand, what the plan will show, and why the edit needs --change-types.
    advice: str = ""
    effect: str = ""
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class SplitRow:
    type: str
    block: str
    successor: str
    arguments: Arguments
    # The successor's argument for the id of the block's resource. A row without one only gives its advice.
    parent: str = ""
    # Code for the id to import, from `parent` and the block's arguments.
    id: str = ""
    # The blocks move into one resource as they are, instead of giving their arguments to one each.
    nested: bool = False
    # Creating the successor overwrites what is there, so it does no harm where it cannot be imported.
    overwrites: bool = False
    # The new major still exports the block.
    exported: bool = False
    advice: str = ""


@dataclass(frozen=True, slots=True)
class SuccessorTable:
    types: Mapping[str, TypeRow]
    splits: Mapping[str, Sequence[SplitRow]]


def load_successors(path: Path) -> SuccessorTable:
    table = tomllib.loads(path.read_text("utf-8"))
    rows = table["types"]
    types = {type_: TypeRow(type_, **_fields(_whole(row, rows))) for type_, row in rows.items()}
    splits = {
        type_: [SplitRow(type_, block, **_fields(row)) for block, row in rows.items()]
        for type_, rows in table["splits"].items()
    }
    return SuccessorTable(types, splits)


def _whole(row: Mapping[str, Any], rows: Mapping[str, Any]) -> dict[str, Any]:
    """A row that is `like` another type's has that one's fields. Its own `drop` and `ignore` add to them."""
    whole = dict(rows[row["like"]]) if "like" in row else {}
    for key, value in row.items():
        if key in ("drop", "ignore"):
            whole[key] = [*whole.get(key, ()), *value]
        elif key != "like":
            whole[key] = value
    return whole


def _fields(row: Mapping[str, Any]) -> dict[str, Any]:
    found = snake_case(row)
    arguments = {each.name: found.pop(each.name) for each in fields(Arguments) if each.name in found}
    if "to_id" in found:
        found["to_id"] = id_row({"resources": (), **found["to_id"]})
    return {**found, "arguments": Arguments(**arguments)}
