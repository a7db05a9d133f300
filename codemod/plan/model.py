"""One model of planned changes, whatever format the plan came in."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import TypeAlias

from codemod.syntax import AttributePath


class Hidden(Enum):
    """Stands in for a value that the plan does not give, or that must not be repeated."""

    UNKNOWN = "known after apply"
    SENSITIVE = "sensitive"
    UNREADABLE = "not shown in full"


PlanValue: TypeAlias = "bool | int | float | str | Hidden | list[PlanValue] | dict[str, PlanValue] | None"


class Action(StrEnum):
    CREATE = "create"
    READ = "read"
    UPDATE = "update"
    REPLACE = "replace"
    DELETE = "delete"


@dataclass(frozen=True, slots=True)
class AttributeChange:
    """The narrowest path at which the live and the planned value differ.

    Maps, objects and nested blocks are descended into. A list of plain values is one change, and so is
    a block or a key that only one side has: the other side is None.
    """

    path: AttributePath
    live: PlanValue
    planned: PlanValue
    forces_replacement: bool = False
    # Plan text hides unchanged list items: both sides then hold only the items that it shows.
    partial: bool = False
    # Plan text hides unchanged blocks too, so a block's index in `path` may be a guess.
    exact_position: bool = True
    # The plan's own record of changes made outside Terraform agrees.
    confirmed_drift: bool = False


@dataclass(frozen=True, slots=True)
class ResourceAddress:
    modules: tuple[tuple[str, str | int | None], ...]
    mode: str  # "resource" or "data"
    type: str
    name: str
    key: str | int | None = None


@dataclass(frozen=True, slots=True)
class ResourceChange:
    address: ResourceAddress
    action: Action
    changes: tuple[AttributeChange, ...]
    # All that the plan shows of the live object, changed or not.
    live: dict[str, PlanValue]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    name: str
    resources: tuple[ResourceChange, ...]
    # False for an excerpt or a log that was cut off.
    complete: bool = True
