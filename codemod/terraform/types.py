"""Type constraints, as variables declare them."""

from __future__ import annotations

from dataclasses import field

from codemod.records import entity, record
from codemod.syntax import Call, Expression, Object, Parenthesized, Site, Template, Tuple, Variable

PRIMITIVES = ("string", "number", "bool")
COLLECTIONS = ("list", "set", "map")


@record
class Field:
    type: Type
    optional: bool = False
    default: Site[Expression] | None = None


@entity
class Type:
    kind: str
    element: Type | None = None
    fields: dict[str, Field] = field(default_factory=dict)
    members: tuple[Type, ...] = ()

    def admits(self, data: object) -> bool:
        """Whether plain data of this shape passes through the type whole."""
        if data is None or self.kind == "any":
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


ANY = Type("any")


def read_type(site: Site[Expression]) -> Type:
    """A constraint that Terraform would reject counts as `any`."""
    node = site.node
    if isinstance(node, Parenthesized):
        return read_type(site.at(node.expression))
    word = node.name if isinstance(node, Variable) else node.literal if isinstance(node, Template) else None
    if word in PRIMITIVES:
        return Type(word)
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
