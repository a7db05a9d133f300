"""Corrects each `since` in the tables of transforms/upgrade, from a clone of the azurerm provider."""

import argparse
import json
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from codemod.rules.rows.blocks.task import BlockAction
from codemod.terraform import Versions
from codemod.terraform.config.versions import Version
from scripts.checkout import Checkout, open_checkout
from scripts.provider import members
from scripts.provider.resources import Release
from transforms.azure import KNOWLEDGE
from transforms.upgrade.changes import CHANGES

# Only here does the schema that a tag ships describe that tag.
_SHIPS_ITS_SCHEMA = (Versions.parse(">= 3.51, < 3.116"), Versions.parse(">= 4.0"))
_OLDEST = "3.0.0"
# Whether a type requires the member at a dotted path. None if it has no such member.
Lookup = Callable[[str, str], bool | None]


def accepts(lookup: Lookup, type_: str, action: BlockAction) -> bool:
    """Whether a release has all that an action writes, and requires nothing that it takes away."""
    gone = set(action.members) - set(action.successors)
    has_all = all(lookup(type_, ".".join(names)) is not None for names in action.successors)
    return has_all and not any(lookup(type_, ".".join(names)) for names in gone)


def in_table(release: str) -> Lookup:
    def lookup(type_: str, path: str) -> bool | None:
        member = KNOWLEDGE.schemas[0].member(type_, tuple(path.split(".")), Versions.parse(release))
        return member.required if member else None

    return lookup


class FirstReleases:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._tags = checkout, checkout.releases()
        self._lookup = cache(self._read)

    def since(self, type_: str, action: BlockAction, major: int) -> str:
        """The table of schemas skips releases, so the tags between two of its own are searched."""
        listed = [each for each in KNOWLEDGE.schemas[0].releases if 3 <= _parsed(each)[0] <= major]
        refusing = [each for each in listed if not accepts(in_table(each), type_, action)]
        if not refusing:
            return _OLDEST
        after, by = _parsed(refusing[-1]), _parsed(listed[listed.index(refusing[-1]) + 1])
        between = [version for version in self._tags if after < version < by]
        first = bisect_left(between, True, key=lambda version: accepts(self._lookup(version), type_, action))
        return ".".join(map(str, [*between, by][first]))

    def _read(self, version: Version) -> Lookup:
        release = Release(self._checkout, self._tags[version])
        types: Mapping[str, Mapping[str, Mapping[str, object]]] = {}
        if any(each & Versions(version, version) for each in _SHIPS_ITS_SCHEMA):
            types = dict(members.shipped(release))
        types = types or {each.type: each.members for each in (*release.resources, *release.data_sources)}
        required = {
            type_: {path: fields.get("Required") is True for path, fields in own.items()}
            for type_, own in types.items()
        }
        return lambda type_, path: required.get(type_, {}).get(path)


def _parsed(release: str) -> Version:
    return Versions.parse(release).oldest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="with its tags; it may be bare")
    with open_checkout(parser.parse_args().clone) as checkout:
        first = FirstReleases(checkout)
        for major, table in CHANGES.items():
            for path in sorted(table.folder.glob("*.toml")):
                head, *entries = re.split(r"(?m)^(?=\[\[rows\]\])", path.read_text("utf-8"))
                for index, entry in enumerate(entries):
                    # The table of schemas does not have the provider's own block.
                    rows = [
                        row
                        for row in table.read(entry, path)
                        if row.since and "provider." not in row.types[0]
                    ]
                    found = [
                        first.since(t, row.rewrite, major) for row in rows for t in row.types if row.rewrite
                    ]
                    if len(set(found)) > 1:
                        print(
                            f"{path.name}: split the row of {rows[0].types[0]}, which has {', '.join(found)}"
                        )
                    if found:
                        line = f"since = {json.dumps(max(found, key=_parsed))}"
                        entries[index] = re.sub(r"(?m)^since = .*", line, entry)
                path.write_bytes("".join([head, *entries]).encode())


if __name__ == "__main__":
    main()
