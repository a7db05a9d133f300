"""The little of a provider's schema that writing a live value needs.

The file has a line for each resource type and each nested block: its dotted name, then `name:marks` for the
members that are required (r), read-only (o) or sets (s). Lines that start with `#` are comments.
"""

from __future__ import annotations

from pathlib import Path

from codemod.caching import cached_property
from codemod.records import record
from codemod.syntax import AttributePath


@record
class Member:
    """An argument or a type of nested block."""

    required: bool = False
    read_only: bool = False
    is_set: bool = False
    is_block: bool = False


class Schema:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __reduce__(self) -> tuple[type[Schema], tuple[Path]]:
        return Schema, (self._path,)

    @cached_property
    def _blocks(self) -> dict[str, str]:
        lines = (line.partition(" ") for line in self._path.read_text(encoding="utf-8").splitlines())
        return {block: members for block, _, members in lines if block != "#"}

    def member(self, resource_type: str, path: AttributePath) -> Member | None:
        """What the last name on a path is. None unless all before it are known blocks."""
        *parents, name = [resource_type, *(step for step in path if isinstance(step, str))]
        block = ".".join(parents)
        if block not in self._blocks:
            return None
        marks = dict(word.split(":") for word in self._blocks[block].split()).get(name, "")
        return Member("r" in marks, "o" in marks, "s" in marks, f"{block}.{name}" in self._blocks)
