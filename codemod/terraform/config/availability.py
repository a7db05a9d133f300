"""Infers the provider version from the attributes that code uses or leaves out."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from codemod.terraform.config.declarations import Declaration, Layers
from codemod.terraform.config.modules import Module
from codemod.terraform.config.provider_knowledge import THE_TYPE_ITSELF
from codemod.terraform.config.versions import Versions

# Before a path in the availability table: the releases are those that do not require it.
LACK_OF = "!"

Availability = Mapping[str, Mapping[str, str]]


class _Sign(NamedTuple):
    path: tuple[str, ...]
    is_lack: bool
    releases: Versions


def infer_provider_version(
    admitted: Versions, modules: Iterable[Module], provider: str, availability: Availability
) -> Versions:
    """Those of the admitted releases that accept the modules."""
    blocks = [
        (block, tuple(availability[block.schema_type].items()))
        for module in modules
        for kind in ("resource", "data", "provider")
        for block in module.declarations(kind)
        if block.type.partition("_")[0] == provider and block.schema_type in availability
    ]
    # What is written outranks what is missing, which may lie in a file that is not seen.
    for is_lack in (False, True):
        for block, own in blocks:
            for sign in _telling(own, admitted):
                if sign.is_lack is is_lack and _shows(block, sign):
                    admitted = admitted.narrowed(sign.releases)
    return admitted


@lru_cache(maxsize=4096)
def _telling(availability: tuple[tuple[str, str], ...], admitted: Versions) -> list[_Sign]:
    """Those that would rule out some of the admitted releases."""
    return [
        _Sign(
            () if dotted == THE_TYPE_ITSELF else tuple(dotted.removeprefix(LACK_OF).split(".")),
            dotted.startswith(LACK_OF),
            Versions.parse(text),
        )
        for dotted, text in availability
        if admitted.narrowed(Versions.parse(text)) != admitted
    ]


def _shows(block: Declaration, sign: _Sign) -> bool:
    if not sign.path:
        return True
    *parents, name = sign.path
    # JSON may spell a name with escapes.
    if not (sign.is_lack or name in block.text or any(document.is_json for document, _ in block.spans)):
        return False
    return any(body.has(name) is not sign.is_lack for body in _bodies(block, parents))


def _bodies(block: Layers, path: list[str]) -> Iterator[Layers]:
    if not path:
        yield block
        return
    for site in block.block_sites(path[0]):
        for content in site.node.contents:
            yield from _bodies(Layers([site.at(content)]), path[1:])
