"""The remote code that `init -upgrade` can replace with no edit, and the values that rest on it."""

import re
from functools import cached_property
from pathlib import Path
from urllib.parse import parse_qsl

from codemod.terraform import Declaration, Instance, Module, Scope, Value, is_foreign
from codemod.terraform.config.calls import source_of
from codemod.terraform.config.paths import is_local
from codemod.terraform.config.sources import exact_release

# A tag such as `aks/v1.2.0`, an archive such as `aks-1.2.0.zip`, or a commit.
_FIXED = r"\d+\.\d+\.\d+|(?<![\w-])[0-9a-f]{7,64}(?![\w-])"


def is_pinned(source: str, version: str) -> bool:
    """Whether the two always give the same code."""
    address, _, query = source.partition("?")
    asked = dict(parse_qsl(query))
    if version := version or asked.get("version", ""):
        return bool(exact_release(version))
    if ref := asked.get("ref"):
        return bool(exact_release(ref) or re.search(_FIXED, ref))
    return is_local(source) or re.search(_FIXED, address.rpartition("/")[2]) is not None


class UnpinnedCode:
    """Of one root configuration."""

    def __init__(self, root: Scope) -> None:
        self._root, self._workspace = root, root.workspace
        self._is_whole = root.config.remote is not None and not _is_unit_pinned(root)

    @cached_property
    def _files(self) -> set[Path]:
        root = self._root
        calls, home = self._workspace.calls, root.config.home
        loose: list[Module] = [root.module] if self._is_whole else []
        for module in calls.tree(root.module, home):
            for call in filter(self.floats, module.declarations("module")):
                loose += (callee for callee, _ in calls.callees(call, home) if callee)
        modules = (each for module in loose for each in calls.tree(module, home) if not each.editable)
        return {document.path for module in modules for document in module.documents}

    def floats(self, call: Declaration) -> bool:
        computed = self._workspace.project.sources.get((call.module.folder, call.name), "")
        return not is_pinned(source_of(call) or computed, call.constant("version") or "")

    def holds(self, instance: Instance) -> bool:
        calls = (call.declaration for call in instance.scope.outer_calls())
        return not instance.editable and (self._is_whole or any(map(self.floats, calls)))

    def gives(self, value: Value, instance: Instance) -> bool:
        """Whether an argument's value rests on such code. One that the code only passes on does not."""
        is_inside = self.holds(instance)
        if is_inside and not _is_the_users(value):
            return True
        waiting, seen = [value], {value}
        for part in waiting:
            lacking = part.missing_key.container if part.missing_key else None
            sites = [part.origin, *(step.site for step in part.trail)]
            sites += [lacking.origin] if isinstance(lacking, Value) else []
            is_own = _is_the_users(part)
            if not is_own and any(site and is_foreign(site) and site.path in self._files for site in sites):
                return True
            inner = [*(part.data if isinstance(part.data, list) else part.entries.values())]
            # On its way into a module, a literal meets conditions that have no part in it.
            inner += () if is_inside and is_own and part.literal else part.inputs
            inner += [] if part.known else part.parts(inputs=False)
            waiting += [each for each in dict.fromkeys(inner) if each not in seen]
            seen.update(inner)
        return False


def _is_the_users(value: Value) -> bool:
    if source := getattr(value.data, "instance", None):
        return bool(source.editable)
    return value.origin is not None and not is_foreign(value.origin) and not value.is_null


def _is_unit_pinned(root: Scope) -> bool:
    settings = filter(None, root.unit.source)
    return any(is_pinned(each, "") if "/" in each else exact_release(each) for each in settings)
