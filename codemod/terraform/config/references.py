"""Finds the references to a name in the syntax tree, however they are spaced or spelt."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemod.syntax import (
    Attribute,
    Block,
    Call,
    Expression,
    For,
    GetAttr,
    Index,
    Node,
    Object,
    ObjectItem,
    Site,
    Template,
    TemplateFor,
    Variable,
    static_path,
    walk,
)

# `data.t.n` and `resource.t.n` both go by the name `t.n`.
_PREFIXES = ("data", "ephemeral", "resource")
# Terraform reads their items as addresses, even in quotes.
ADDRESS_LISTS = ("depends_on", "replace_triggered_by")
FILE_FUNCTIONS = frozenset(
    {"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset"}
    | {"filesha1", "filesha256", "filesha512", "templatefile"}
)
DECODERS = frozenset({"jsondecode", "yamldecode"})
_FILE_WORD = rf"\b(?:{'|'.join(sorted(FILE_FUNCTIONS | DECODERS))})\b"
# As a name, it stands for the calls of all of those functions.
FILE_READS = "file()"


class Reference(NamedTuple):
    """An expression, with all that encloses it."""

    site: Site[Node]
    # None at the top of the search.
    parent: Reference | None = None

    @property
    def node(self) -> Node:
        return self.site.node

    def ancestors(self) -> Iterator[Reference]:
        """Innermost first."""
        outer = self.parent
        while outer:
            yield outer
            outer = outer.parent

    def child(self, node: Node) -> Reference:
        return Reference(self.site.at(node), self)

    @property
    def prefix(self) -> str:
        """The `data` of `data.t.n`. Empty if it has none."""
        steps = _steps(self.node)
        return steps[0] if len(steps) == 3 else ""


def find(within: Reference, name: str) -> Iterator[Reference]:
    """The references to `var.x`, `type.name` or a bare `self`, in the order of the text."""
    if name == FILE_READS:
        yield from _file_reads(within)
        return
    wanted, text = tuple(name.split(".")), within.site.document.text
    waiting = [within]
    while waiting:
        place = waiting.pop()
        node = place.node
        if _name(_steps(node)) == wanted or _name(_quoted_address(place))[:2] == wanted:
            yield place
            continue
        # Only what holds the bare words is looked into, so most of a block is never parsed.
        parts = _parts(node, wanted[0])
        for word in reversed(wanted):
            parts = [part for part in parts if text.find(word, part.start, part.end) >= 0]
        waiting += reversed([place.child(part) for part in parts if _holds(text, part, wanted[-1])])


def _holds(text: str, node: Node, word: str) -> bool:
    """Whether a node has the word other than as the start of a longer one."""
    start = node.start - 1
    while (start := text.find(word, start + 1, node.end)) >= 0:
        following = text[start + len(word) : start + len(word) + 1]
        if not (word and (following.isalnum() or following == "_")):
            return True
    return False


def names_a_file_function(text: str, start: int, end: int) -> bool:
    is_likely = text.find("file", start, end) >= 0 or text.find("decode", start, end) >= 0
    return is_likely and re.compile(_FILE_WORD).search(text, start, end) is not None


def _file_reads(within: Reference) -> Iterator[Reference]:
    """The outermost calls."""
    text, waiting = within.site.document.text, [within]
    while waiting:
        place = waiting.pop()
        node = place.node
        if isinstance(node, Call) and node.name.removeprefix("core::") in FILE_FUNCTIONS | DECODERS:
            yield place
        elif names_a_file_function(text, node.start, node.end):
            waiting += reversed([place.child(part) for part in _parts(node, "")])


def names_in(node: Node) -> set[str]:
    """Every name such as `var.x` that an expression refers to. A quoted address counts."""
    addresses = (
        static_path(part) or () if isinstance(part, Template) else _steps(part) for part in walk(node)
    )
    names = (_name(tuple(map(str, address)))[:2] for address in addresses)
    return {".".join(name) for name in names if len(name) == 2}


def constant_step(node: Node) -> str | None:
    """The `b` of `a.b` or `a["b"]`."""
    if isinstance(node, GetAttr):
        return node.name
    return node.key.literal if isinstance(node, Index) and isinstance(node.key, Template) else None


def _steps(node: Node) -> tuple[str, ...]:
    """Those of a short reference that is written out. Empty for any other node."""
    steps: list[str] = []
    while isinstance(node, GetAttr | Index) and len(steps) < 2:
        if (step := constant_step(node)) is None:
            return ()
        steps.append(step)
        node = node.target
    if not isinstance(node, Variable) or (len(steps) == 2 and node.name not in _PREFIXES):
        return ()
    return (node.name, *reversed(steps))


def _name(steps: tuple[str, ...]) -> tuple[str, ...]:
    return steps[1:] if len(steps) > 2 and steps[0] in _PREFIXES else steps


def _quoted_address(place: Reference) -> tuple[str, ...]:
    holder = place.parent and place.parent.parent
    if isinstance(place.node, Template) and holder and getattr(holder.node, "name", "") in ADDRESS_LISTS:
        return tuple(map(str, static_path(place.node) or ()))
    return ()


def _parts(node: Node, root: str) -> Sequence[Node]:
    """Its children in which a word means what it does outside."""
    if isinstance(node, Block):
        return node.body.items
    if isinstance(node, Attribute):
        return (node.value,)
    if isinstance(node, Object):
        return node.items
    if isinstance(node, ObjectItem):
        key: Expression = node.key
        return (node.value,) if isinstance(key, Variable) else (key, node.value)
    if isinstance(node, For | TemplateFor) and root in (node.key_name, node.value_name):
        return (node.collection,)
    return node.children
