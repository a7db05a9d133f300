"""The places at which a value could be given another definition."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from codemod.edit import Edit, Replace, SetAttribute, SetKey
from codemod.syntax import Block, Document, Expression, Object, Site
from codemod.terraform import Anchor, Consumer, MissingKey, Value, Workspace, in_model


@dataclass(frozen=True, slots=True)
class Place:
    """A literal or, with keys, an entry that an object, a block or a var-file lacks."""

    anchor: Anchor
    keys: tuple[str, ...] = ()
    # The literal is to become null or to go, which also affects what only tests it against null.
    vanishes: bool = False

    @property
    def document(self) -> Document:
        return self.anchor if isinstance(self.anchor, Document) else self.anchor.document

    def __str__(self) -> str:
        line = "" if isinstance(self.anchor, Document) else f":{self.anchor.line}"
        return self.document.path.name + line

    def set(self, code: str) -> Edit:
        anchor = self.anchor
        if isinstance(anchor, Document):
            return _set_in(anchor, self.keys, code)
        node = anchor.node
        if isinstance(node, Block):
            return _set_in(anchor.at(node), self.keys, code)
        if self.keys and isinstance(node, Object):
            return SetKey(anchor.at(node), self.keys, code)
        return Replace(anchor.at(node), code)

    def consumers(self, workspace: Workspace) -> list[Consumer]:
        is_expression = isinstance(self.anchor, Site) and isinstance(self.anchor.node, Expression)
        anchors = _anchors if is_expression and not self.vanishes else None
        return workspace.flow.consumers(
            self.anchor, self.affects, self.keys[0] if self.keys else None, anchors
        )

    def affects(self, value: Value) -> bool:
        """Whether a value would change if this place did."""
        if value.origin is not None and value.origin == self.anchor:
            return True
        if self.vanishes and value.is_null and value.origin is None and self._is_tested_by(value):
            return True
        return (
            any(map(self._passes_through, _places_to_add(value.missing_key)))
            if value.missing_key and self.keys
            else False
        )

    def _is_tested_by(self, value: Value) -> bool:
        anchor = self.anchor
        return isinstance(anchor, Site) and any(
            site.path == anchor.path and anchor.node.start <= site.node.start < anchor.node.end
            for step in value.trail
            if step.silent and (site := step.site)
        )

    def _passes_through(self, other: Place) -> bool:
        # Each run would fill a gap in its own strongest var-file, but a weaker one reaches it too.
        var_files = isinstance(self.anchor, Document) and isinstance(other.anchor, Document)
        shared = min(len(self.keys), len(other.keys))
        return (var_files or self.anchor == other.anchor) and self.keys[:shared] == other.keys[:shared]


def _anchors(value: Value) -> Iterator[Anchor]:
    """The expressions that affect a value, unless they vanish."""
    if value.origin is not None:
        yield value.origin
    if value.missing_key:
        yield from (place.anchor for place in _places_to_add(value.missing_key))


def _set_in(target: Site[Block] | Document, keys: tuple[str, ...], code: str) -> Edit:
    return SetAttribute(target, keys[0], code) if len(keys) == 1 else SetKey(target, keys, code)


def places(value: Value, sample: object = None) -> list[Place]:
    """Best first. `sample` is plain data of the shape that is to go there, which the types must admit."""
    literal = (
        [Place(value.literal, vanishes=sample is None)]
        if value.literal and not in_model(value.literal) and not _has_fixed_length(value)
        else []
    )
    missing_keys = list(_places_to_add(value.missing_key, sample)) if value.missing_key else []
    # An empty default says "nothing here", and is no place for one caller's value.
    if value.is_empty:
        return (
            missing_keys + literal
            if not all(isinstance(missing_key.anchor, Document) for missing_key in missing_keys)
            else literal + missing_keys
        )
    return literal + missing_keys


def _has_fixed_length(value: Value) -> bool:
    return value.type is not None and value.type.kind == "tuple"


def _places_to_add(
    missing_key: MissingKey, sample: object = None, keys: tuple[str, ...] = ()
) -> Iterator[Place]:
    keys = (missing_key.key, *keys)
    container = missing_key.container
    if sample is not None and not _admits(missing_key, sample):
        return
    if not isinstance(container, Value):
        if isinstance(container, Document) or not in_model(container):
            yield Place(container, keys)
        return
    literal = container.literal
    own = (
        [Place(literal, keys)]
        if literal and isinstance(literal.node, Object) and not in_model(literal)
        else []
    )
    outer: list[Place] = []
    if container.missing_key and container.is_empty:
        outer += _places_to_add(
            container.missing_key, None if sample is None else {missing_key.key: sample}, keys
        )
    in_var_file = any(isinstance(place.anchor, Document) for place in outer)
    yield from own + outer if in_var_file else outer + own


def _admits(missing_key: MissingKey, sample: object) -> bool:
    if missing_key.type is None or missing_key.type.kind != "any":
        return missing_key.type is None or missing_key.type.admits(sample)
    container = missing_key.container
    if not isinstance(container, Value) or container.type is None or not isinstance(container.data, dict):
        return True
    # The elements of a `map(any)` must all have one type.
    kinds = (
        (list,) if isinstance(sample, list) else () if isinstance(sample, dict) else (str, int, float, bool)
    )
    return all(isinstance(sibling.data, kinds) for sibling in container.data.values())
