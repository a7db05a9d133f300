"""The outputs that are read from a remote state, a Terragrunt dependency or an unfollowed call."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from codemod import syntax
from codemod.syntax import Attribute, Block, Document, ParseError, Site
from codemod.terraform.config.references import ADDRESS_LISTS, Reference, constant_step, find

EVERY_OUTPUT = "*"
_ANY_HOLDER = "outputs|(?:nonsensitive_)?values"
_PASSING = frozenset({"coalesce", "merge", "nonsensitive", "one", "sensitive", "try"})


class Read(NamedTuple):
    output: str
    file: Path
    line: int


def reads(
    documents: Sequence[Document], name: str, holders: Sequence[str] = (), others: Sequence[str] = ()
) -> Iterator[Read]:
    """`name` has the outputs as its attributes, or under one of `holders`. Its `others` hold none."""
    waiting = [(name, tuple(holders))]
    for wanted, under in waiting:
        for reference in _references(documents, wanted):
            output, last, left = _follow(reference, under, others)
            if local := None if output else _local_name(last):
                waiting += [(local, left)] if (local, left) not in waiting else []
            elif output != "":
                yield Read(output or EVERY_OUTPUT, reference.site.path, reference.site.line)


def probable_reads(document: Document, holder: str = _ANY_HOLDER) -> Iterator[Read]:
    """For a file that does not parse."""
    for number, line in enumerate(document.text.splitlines(), 1):
        for output in re.findall(rf'\.(?:{holder})\b(?:(?:\.|\[")([\w-]+))?', line):
            yield Read(output or EVERY_OUTPUT, document.path, number)


def _references(documents: Sequence[Document], name: str) -> Iterator[Reference]:
    for document in documents:
        if name.rpartition(".")[2] in document.text:
            try:
                for entry in document.outline:
                    yield from find(Reference(Site(document, document.item(entry))), name)
            except ParseError:
                continue


def _follow(
    place: Reference, holders: tuple[str, ...], others: Sequence[str]
) -> tuple[str | None, Reference, tuple[str, ...]]:
    """The output ("" for none, None if undecided), where the search ended, and the holders not yet passed."""
    while outer := place.parent:
        node, step = outer.node, None
        if isinstance(node, Attribute) and node.name in ADDRESS_LISTS:
            return "", place, holders
        if isinstance(node, syntax.GetAttr | syntax.Index) and node.target is place.node:
            step = constant_step(node)
            if holders and step in others:
                return "", place, holders
            # An index before the outputs picks an instance.
            if isinstance(node, syntax.Index) and holders and step not in holders:
                step = None
            elif step is None and not isinstance(getattr(node, "key", None), syntax.Literal):
                break
        elif isinstance(node, syntax.Call) and node.name == "lookup" and node.arguments[0] is place.node:
            if (step := getattr(node.arguments[:2][-1], "literal", None)) is None:
                break
        elif not _passes_on(outer):
            break
        if step is not None and not holders:
            return step, outer, ()
        place, holders = outer, () if step in holders else holders
    return None, place, holders


def _passes_on(place: Reference) -> bool:
    node = place.node
    if isinstance(node, syntax.Call):
        return node.name in _PASSING
    if isinstance(node, syntax.Tuple):
        return getattr(place.parent and place.parent.node, "name", None) in ADDRESS_LISTS
    if isinstance(node, syntax.Template):
        return len(node.parts) == 1
    return isinstance(node, syntax.Parenthesized | syntax.Interpolation | syntax.Conditional)


def _local_name(value: Reference) -> str | None:
    match [outer.node for outer in value.ancestors()]:
        case [Attribute() as attribute, Block() as block] if block.type == "locals":
            return f"local.{attribute.name}"
    return None
