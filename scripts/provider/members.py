"""Each argument, attribute and block of each type."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from scripts.provider.resources import Fields, Release
from scripts.tables import Row

_PRIMITIVES = {"TypeString": "string", "TypeBool": "bool", "TypeInt": "number", "TypeFloat": "number"}
_MARKS = {"Required": "r", "Optional": "o", "Computed": "c", "Sensitive": "s"}


def rows(release: Release) -> Iterator[Row]:
    given = dict(shipped(release))
    mined = {each.type: each.members for each in (*release.resources, *release.data_sources)}
    for type_ in given | mined:
        # The schema that a tag ships makes up for Go that was not understood. It does not mark secrets.
        members = {**given.get(type_, {}), **mined.get(type_, {})}
        if not members:
            yield Row(type_, "?", "")
        for path, fields in members.items():
            block, _, name = path.rpartition(".")
            yield Row(type_, block or ".", f"{name}:{_type(fields)}:{_marks(fields)}")


def _type(fields: Fields) -> str:
    kind, element = str(fields.get("Type")), fields.get("Elem")
    if kind in _PRIMITIVES or not kind.startswith("Type"):
        return _PRIMITIVES.get(kind, "any")
    if isinstance(element, dict) and "Type" not in element and kind != "TypeMap":
        return f"{kind[4:].lower()}(block)"
    return f"{kind[4:].lower()}({_type(element) if isinstance(element, dict) else 'string'})"


def _marks(fields: Fields) -> str:
    marks = "".join(mark for name, mark in _MARKS.items() if fields.get(name) is True)
    return marks.replace("r", "o") if fields.get("DefaultFunc") else marks


def shipped(release: Release) -> Iterator[tuple[str, dict[str, Fields]]]:
    # The last tags of 3.x ship a schema that was generated with the switch for 4.0 on.
    tag = "v3.115.0" if release.tag.startswith(("v3.116.", "v3.117.")) else release.tag
    if data := release.checkout.read(f"{tag}:.release/provider-schema.json"):
        schema = json.loads(data)["providerSchema"]
        for kind, prefix in (("resources", ""), ("dataSources", "data.")):
            for name, resource in schema.get(kind, {}).items():
                yield prefix + name, dict(_flattened(resource, ""))


def _flattened(block: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Fields]]:
    for name, member in (block.get("schema") or {}).items():
        yield prefix + name, _as_in_go(member)
        if isinstance(element := member.get("elem"), dict):
            yield from _flattened(element, f"{prefix}{name}.")


def _as_in_go(member: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key[0].upper() + key[1:]: _as_in_go(value) if key == "elem" and isinstance(value, dict) else value
        for key, value in member.items()
    }
