"""Types: the constraints that variables declare, and those that values have."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from codemod.syntax import Call, Expression, Object, Parenthesized, Site, Template, Tuple, Variable

PRIMITIVES = ("string", "number", "bool")
COLLECTIONS = ("list", "set", "map")


class Field(NamedTuple):
    type: Type
    optional: bool = False
    default: Site[Expression] | None = None


class Type:
    """Its kind is one of Terraform's, where "any" is also that of a bare null, or else:

    - "unseen": Terraform knows the type, and the files do not tell. `members` outlines its peers.
    - "like": that of `sample`, a `Value` which is evaluated only if it comes to matter.
    """

    def __init__(
        self,
        kind: str,
        element: Type | None = None,
        fields: dict[str, Field] | None = None,
        members: tuple[Type, ...] = (),
        sample: Any = None,
    ) -> None:
        self.kind = kind
        self.element = element
        self.fields = fields or {}
        self.members = members
        self.sample = sample

    def __repr__(self) -> str:
        parts = [f"{name} = {each.type}" for name, each in self.fields.items()] or [*map(repr, self.parts)]
        return f"{self.kind}({', '.join(parts)})" if parts else self.kind

    @cached_property
    def parts(self) -> tuple[Type, ...]:
        if self.element:
            return (self.element,)
        return self.members or tuple(each.type for each in self.fields.values())

    @cached_property
    def has_any(self) -> bool:
        """Whether it leaves some part of a value's type to the value."""
        return self.kind in ("any", "unseen") or any(part.has_any for part in self.parts)

    @cached_property
    def exact(self) -> Type:
        """As a value has it, with no attribute optional."""
        return self._with([part.exact for part in self.parts])

    @cached_property
    def of_unknown(self) -> Type:
        """As an unknown value has it."""
        return UNSEEN if self.kind == "any" else self._with([part.of_unknown for part in self.parts])

    @cached_property
    def assumed(self) -> frozenset[Type]:
        """Its unseen parts that have to agree with something."""
        own = [self] if self.kind == "unseen" and self.members else []
        return frozenset(own).union(*(part.assumed for part in self.parts))

    @cached_property
    def outline(self) -> Type:
        """Without what no conversion minds: the length of a list, or the keys of a map of strings."""
        parts = {part.outline for part in self.parts}
        if self.kind in PRIMITIVES:
            return STRING
        if self.kind in ("list", "set", "tuple"):
            return made("tuple", *sorted(parts, key=id))
        if self.kind in ("map", "object") and parts <= {STRING}:
            return made("map", STRING)
        return self._with([part.outline for part in self.parts])

    def _with(self, parts: list[Type]) -> Type:
        if self.kind == "object":
            return object_of(dict(zip(self.fields, parts, strict=True)))
        return made(self.kind, *parts)

    def admits(self, data: object) -> bool:
        """Whether plain data of this shape passes through the type whole."""
        if data is None or self.kind in ("any", "unseen", "like"):
            return True
        if self.kind in PRIMITIVES:
            wanted = {"bool": bool, "number": int | float}.get(self.kind, bool | int | float | str)
            return isinstance(data, wanted)
        if self.kind == "object":
            return isinstance(data, dict) and self._admits_fields(data)
        if self.element is None or not isinstance(data, dict if self.kind == "map" else list):
            return False
        return all(map(self.element.admits, data.values() if isinstance(data, dict) else data))

    def _admits_fields(self, data: dict[str, object]) -> bool:
        complete = all(name in data for name, declared in self.fields.items() if not declared.optional)
        return complete and all(
            name in self.fields and self.fields[name].type.admits(item) for name, item in data.items()
        )


_made: WeakValueDictionary[tuple[object, ...], Type] = WeakValueDictionary()


def made(kind: str, *parts: Type) -> Type:
    """The one instance of a type. Its parts must be such instances too."""
    key = (kind, *map(id, parts))
    if (found := _made.get(key)) is None:
        found = _made[key] = Type(kind, parts[0]) if kind in COLLECTIONS else Type(kind, members=parts)
    return found


def object_of(attributes: Mapping[str, Type]) -> Type:
    names = sorted(attributes)
    key = ("object", *((name, id(attributes[name])) for name in names))
    if (found := _made.get(key)) is None:
        found = _made[key] = Type("object", fields={name: Field(attributes[name]) for name in names})
    return found


def unseen(*peers: Type) -> Type:
    return made("unseen", *sorted({peer.outline for peer in peers} - {UNSEEN}, key=id))


ANY, UNSEEN, STRING, NUMBER, BOOL = map(made, ("any", "unseen", *PRIMITIVES))


def read_type(site: Site[Expression]) -> Type:
    """A constraint that Terraform would reject counts as `any`."""
    node = site.node
    if isinstance(node, Parenthesized):
        return read_type(site.at(node.expression))
    word = node.name if isinstance(node, Variable) else node.literal if isinstance(node, Template) else None
    if word in PRIMITIVES:
        return made(word)
    if word in COLLECTIONS:
        return Type(word, ANY)
    if not isinstance(node, Call) or len(node.arguments) != 1:
        return ANY
    argument = node.arguments[0]
    if node.name in COLLECTIONS:
        return Type(node.name, read_type(site.at(argument)))
    if node.name == "tuple" and isinstance(argument, Tuple):
        return Type("tuple", members=tuple(read_type(site.at(item)) for item in argument.items))
    if node.name == "object" and isinstance(argument, Object):
        fields = {item.name: _read_field(site.at(item.value)) for item in argument.items if item.name}
        return Type("object", fields=fields)
    return ANY


def _read_field(site: Site[Expression]) -> Field:
    node = site.node
    if isinstance(node, Call) and node.name == "optional" and node.arguments:
        default = site.at(node.arguments[1]) if len(node.arguments) > 1 else None
        return Field(read_type(site.at(node.arguments[0])), optional=True, default=default)
    return Field(read_type(site))
