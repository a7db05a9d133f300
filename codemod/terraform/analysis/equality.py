"""Compares a value, even an unknown one, in two versions of a project: is it the same, does it newly fail?"""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from codemod.syntax import AttributePath, Call, Expression, Index, Key, Node, Site
from codemod.terraform.eval.indexing import member
from codemod.terraform.eval.instances import ResolvedBlock
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import Unknown, Value

# These fail on some values of the right type.
_PARTIAL = frozenset(
    {"cidrhost", "cidrsubnet", "cidrsubnets", "index", "jsondecode", "one", "parseint", "regex", "slice"}
    | {"templatefile", "templatestring", "tobool", "tonumber", "yamldecode", "zipmap"}
)

_Part = tuple[AttributePath, Value, Value]


class Equality:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[Value, Value] | tuple[ResolvedBlock, ResolvedBlock], bool] = {}

    def same(self, before: Value, after: Value) -> bool:
        if before is after:
            return True
        if (before, after) not in self._verdicts:
            # A value that holds itself differs only if another part of it does.
            self._verdicts[before, after] = True
            self._verdicts[before, after] = self._compare(before, after)
        return self._verdicts[before, after]

    def differing(self, before: Value, after: Value) -> Iterator[_Part]:
        """The narrowest keys at which two values of an argument differ. The provider converts both."""
        old, new = before.data, after.data
        if self.same(before, after) or (before.is_empty and after.is_empty and type(old) is type(new)):
            return
        if isinstance(new, dict) and isinstance(old, dict | None):
            entries = old or {}
            for key in {**entries, **new}:
                inner = self.differing(entries.get(key, Value(None)), new.get(key, Value(None)))
                yield from (((Key(key), *path), had, has) for path, had, has in inner)
        elif (parts := self._differing_entries(before, after)) is not None:
            yield from parts
        elif not (isinstance(old, list) and isinstance(new, list) and self._all_same(old, new)):
            yield (), before, after

    def _differing_entries(self, before: Value, after: Value) -> list[_Part] | None:
        """Of two partly known maps. None if they may differ at a key that the files do not give."""
        old, new = before.data, after.data
        if not (isinstance(old, Unknown) and isinstance(new, Unknown)):
            return None
        keys = [*old.entries, *new.entries]
        if old.rest and new.rest:
            others = [path for path, _, _ in self.differing(old.rest, new.rest)]
            if not all(others):
                return None
            keys += (str(path[0]) for path in others)
        elif not (old.complete and new.complete):
            return None
        pairs = ((key, _entry(before, key), _entry(after, key)) for key in dict.fromkeys(keys))
        return [
            ((Key(key), *path), had, has) for key, *pair in pairs for path, had, has in self.differing(*pair)
        ]

    def _compare(self, before: Value, after: Value) -> bool:
        old, new = before.data, after.data
        if isinstance(old, Unknown) and isinstance(new, Unknown):
            return self._same_unknown(before, old, after, new)
        if isinstance(old, ResolvedBlock) and isinstance(new, ResolvedBlock):
            return self._same_block(old, new)
        if isinstance(old, list) and isinstance(new, list):
            return before.is_set == after.is_set and self._all_same(old, new)
        if isinstance(old, dict) and isinstance(new, dict):
            return old.keys() == new.keys() and all(self.same(old[key], new[key]) for key in old)
        return isinstance(old, bool) == isinstance(new, bool) and old == new

    def _all_same(self, before: Sequence[Value], after: Sequence[Value]) -> bool:
        return len(before) == len(after) and all(map(self.same, before, after))

    def _same_unknown(self, before: Value, old: Unknown, after: Value, new: Unknown) -> bool:
        """Two unknown values are the same if they are computed in the same way from the same things."""
        if old.instance or new.instance:
            return _source(old) == _source(new)
        if (old.reason, old.failed, old.entries.keys()) != (new.reason, new.failed, new.entries.keys()):
            return False
        if (before.origin and before.origin.text) != (after.origin and after.origin.text):
            return False
        return self._all_same(_ingredients(before, old), _ingredients(after, new))

    def _same_block(self, old: ResolvedBlock, new: ResolvedBlock) -> bool:
        if (old, new) not in self._verdicts:
            self._verdicts[old, new] = True
            self._verdicts[old, new] = (
                (old.instance.address, old.path) == (new.instance.address, new.path)
                and all(self.same(old[name], new[name]) for name in _either(old, new, blocks=False))
                and all(self._same_blocks(old, new, kind) for kind in _either(old, new, blocks=True))
            )
        return self._verdicts[old, new]

    def _same_blocks(self, old: ResolvedBlock, new: ResolvedBlock, kind: str) -> bool:
        pairs = zip_longest(old.nested(kind), new.nested(kind))
        return kind == "lifecycle" or all(a and b and self._same_block(a, b) for a, b in pairs)


def new_failure(before: Value | None, after: Value) -> str | None:
    """Why Terraform would reject a value, or a part of it, that it accepted before."""
    waiting = [(before, after)]
    seen = {after}
    while waiting:
        old, new = waiting.pop()
        if old is not None and old.failed:
            continue
        if new.failed:
            return new.why_unknown
        earlier = _members(old) if old else {}
        fresh = [(earlier.get(key), item) for key, item in _members(new).items() if item not in seen]
        seen.update(item for _, item in fresh)
        waiting += fresh
    return None


def _members(value: Value) -> dict[str | int, Value]:
    return dict(enumerate(value.data)) if isinstance(value.data, list) else dict(value.entries.items())


def _source(value: Unknown) -> tuple[str, AttributePath] | None:
    return (value.instance.address, value.path) if value.instance else None


def _ingredients(value: Value, data: Unknown) -> tuple[Value, ...]:
    return (*value.inputs, *data.options, *data.entries.values(), *filter(None, (data.each, data.rest)))


def _entry(holder: Value, key: str) -> Value:
    found = holder.entries.get(key) or member(holder, key)
    return Value(None) if found.failed and key not in holder.entries else found


def _either(old: ResolvedBlock, new: ResolvedBlock, *, blocks: bool) -> list[str]:
    names = (
        (*old.block_types(), *new.block_types())
        if blocks
        else (*old.attribute_names(), *new.attribute_names())
    )
    return [name for name in dict.fromkeys(names) if name not in ("depends_on", "provider")]


def may_newly_fail(
    site: Site[Node], before: Scope, after: Scope, same: Callable[[Value, Value], bool]
) -> bool:
    """For an expression whose own text the edit leaves alone."""

    def is_unsettled(node: Expression) -> bool:
        old, new = (scope.evaluate(site.at(node)) for scope in (before, after))
        return not new.known and not same(old, new)

    waiting = [site.node]
    for node in waiting:
        name = node.name.removeprefix("core::") if isinstance(node, Call) else None
        if isinstance(node, Index):
            if is_unsettled(node.key) or (isinstance(node.target, Call) and is_unsettled(node)):
                return True
        elif isinstance(node, Call) and (name in _PARTIAL or "::" in str(name)) and is_unsettled(node):
            return True
        if name not in ("can", "try"):
            waiting += node.children
    return False
