"""Which blocks of a module may refer to a name. It goes by the text: too many, but never too few."""

import re
from collections.abc import Iterable

from codemod.terraform.declarations import Declaration

_GAP = r"\s*+(?:/\*[^*]{0,200}\*/\s*+)?"
_REFERENCE = re.compile(rf"(?<![\w-])([^\W\d][\w-]*+)(?={_GAP}\.{_GAP}([^\W\d][\w-]*))")


def names_in(text: str) -> set[str]:
    """Every `a.b` in the text. `data.t.n` and `resource.t.n` both give `t.n`."""
    return {f"{first}.{second}" for first, second in _REFERENCE.findall(text)}


def name_of(declaration: Declaration) -> str:
    prefix = {"variable": "var", "module": "module"}.get(declaration.kind, declaration.type)
    return f"{prefix}.{declaration.name}"


def index_references(declarations: Iterable[Declaration]) -> dict[str, list[Declaration]]:
    index: dict[str, list[Declaration]] = {}
    for declaration in declarations:
        for name in names_in(declaration.text):
            index.setdefault(name, []).append(declaration)
    return index


def index_locals(block: Declaration) -> dict[str, list[str]]:
    site = block.site
    index: dict[str, list[str]] = {}
    for item in site.node.body.attributes:
        for name in names_in(site.at(item).text):
            index.setdefault(name, []).append(item.name)
    return index
