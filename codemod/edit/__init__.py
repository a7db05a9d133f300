"""From what should change to the bytes that change, and on to a patch or the disk."""

from importlib import import_module
from typing import TYPE_CHECKING

from codemod.edit.code import operand
from codemod.edit.draft import Change, Draft
from codemod.edit.errors import Conflict, EditError, WriteError
from codemod.edit.intents import (
    Append,
    Edit,
    IgnoreChanges,
    InsertAfter,
    InsertBlock,
    Remove,
    RemoveItem,
    Reorder,
    Replace,
    SetAttribute,
    SetKey,
    Surround,
    WrapDynamic,
)
from codemod.edit.splices import Replacement

if TYPE_CHECKING:
    from codemod.edit.patch import unified_diff
    from codemod.edit.writer import write_files
else:

    def __getattr__(name):
        """`check` neither prints a patch nor writes."""
        if home := {"unified_diff": "patch", "write_files": "writer"}.get(name):
            return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Append",
    "Change",
    "Conflict",
    "Draft",
    "Edit",
    "EditError",
    "IgnoreChanges",
    "InsertAfter",
    "InsertBlock",
    "Remove",
    "RemoveItem",
    "Reorder",
    "Replace",
    "Replacement",
    "SetAttribute",
    "SetKey",
    "Surround",
    "WrapDynamic",
    "WriteError",
    "operand",
    "unified_diff",
    "write_files",
]
