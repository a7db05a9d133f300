"""What decides a plan in each type's schema, for any release, as plain data that can be kept on disk."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypedDict

from codemod.terraform.config.versions import Version
from scripts.checkout import Checkout
from scripts.provider.interpreter import Code
from scripts.provider.members import shipped
from scripts.provider.packages import Packages
from scripts.provider.reading_back import reached
from scripts.provider.resources import Fields, Release, Resource

ALWAYS, AT_TIMES = "always", "at times"
_FLAGS = ("Required", "Optional", "Computed", "Sensitive")


class Shape(TypedDict):
    source: str
    # By dotted path: Type, the flags that are true, Replaces, Default, and the code of DiffSuppressFunc.
    members: dict[str, dict[str, Any]]


Snapshot = dict[str, Shape]


class Snapshots:
    def __init__(self, checkout: Checkout, cache: Path) -> None:
        self.checkout, self.tags, self._cache = checkout, checkout.releases(), cache

    def of(self, version: Version, services: Collection[str] = ()) -> Snapshot:
        """All types, or at least those in some folders of `services/`."""
        file = self._cache / f"{self.tags[version]}.json"
        kept = json.loads(file.read_bytes()) if file.exists() else {"read": [], "types": {}}
        if "*" not in kept["read"] and (missing := set(services or "*") - set(kept["read"])):
            print(self.tags[version], flush=True)
            release = Release(self.checkout, self.tags[version], missing - {"*"})
            # The schema that a tag ships makes up for Go that was not understood.
            given = {} if services else dict(shipped(release))
            for each in release.resources:
                kept["types"][each.type] = shape(release.packages, each, given.get(each.type, {}))
            kept["read"] += missing
            file.write_bytes(json.dumps(kept).encode())
        types: Snapshot = kept["types"]
        return types


def shape(packages: Packages, resource: Resource, given: dict[str, Fields]) -> Shape:
    at_times = _forced_by_the_diff_function(packages, resource)
    members = {}
    for path, fields in {**given, **resource.members}.items():
        member: dict[str, Any] = {flag: True for flag in _FLAGS if fields.get(flag) is True}
        member["Type"] = str(fields.get("Type"))
        if (flag := fields.get("ForceNew", False)) is not False or path in at_times:
            member["Replaces"] = ALWAYS if flag is True else AT_TIMES
        if fields.get("Default") is not None:
            member["Default"] = str(fields["Default"])
        element = fields.get("Elem")
        for holder in (element, fields):
            if isinstance(holder, dict) and (function := holder.get("DiffSuppressFunc")):
                # One that is assigned later has no text.
                member["DiffSuppressFunc"] = function.text if isinstance(function, Code) else "?"
        members[path] = member
    return {"source": resource.source, "members": members}


def _forced_by_the_diff_function(packages: Packages, resource: Resource) -> set[str]:
    named: set[str] = set()
    for text in reached(packages, resource.customize_diff) if resource.customize_diff else ():
        named.update(re.findall(r'ForceNew\w*\(\s*"([\w.]+)"', text))
        # The name is in a variable, so it may be any that the function holds.
        if re.search(r'ForceNew\w*\(\s*[^"\s]', text):
            named.update(re.findall(r'"([\w.%]+)"', text))
    return {re.sub(r"\.(\d+|%d)\b", "", each) for each in named}
