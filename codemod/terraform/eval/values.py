"""A value, with where it is defined and how it got here."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVarTuple

from codemod.syntax import (
    AttributePath,
    Block,
    Document,
    Expression,
    Literal,
    Object,
    Site,
    Template,
    Tuple,
    Unary,
    quote,
)
from codemod.syntax.data_values import DataString
from codemod.terraform.config.modules import is_foreign
from codemod.terraform.config.types import Type

if TYPE_CHECKING:
    from codemod.terraform.eval.instances import Instance, ResolvedBlock

Data: TypeAlias = "bool | int | float | str | list[Value] | dict[str, Value] | ResolvedBlock | Unknown | None"
_Arguments = TypeVarTuple("_Arguments")

_BOOLEANS = {"true": True, "false": False}
_REFERS_TO_ITSELF = "its definition refers to itself"


@dataclass(frozen=True, slots=True)
class Step:
    """One hop from a use of a value towards its definition."""

    label: str
    site: Site[Expression] | Site[Block] | None
    # Set where the hop reads an attribute of a resource or a data source.
    instance: Instance | None = None
    path: AttributePath = ()
    # The hop reads a variable that someone out of sight may set.
    open: bool = False
    sensitive: bool = False
    # The hop carries the marks above, but is no part of a chain that is shown.
    silent: bool = False


@dataclass(eq=False, slots=True)
class Unknown:
    """What is still known of a value that the files do not give."""

    reason: str
    # Terraform would fail here, so `try` moves on.
    failed: bool = False
    # The value is one of these.
    options: tuple[Value, ...] = ()
    # It is a collection, and this stands for each of its elements.
    each: Value | None = None
    # It is a map that has at least these entries.
    entries: dict[str, Value] = field(default_factory=dict)
    # Any other entry is that of this map.
    rest: Value | None = None
    # Its type allows no other entries.
    complete: bool = False
    # Reading it cannot fail, so `try` stops here.
    sound: bool = False
    # It may be missing, so `try` moves on even if it is not null.
    may_fail: bool = False
    # Not every key has an element that `each` stands for.
    sparse: bool = False
    # It is this attribute, as the provider computes it.
    instance: Instance | None = None
    path: AttributePath = ()
    not_null: bool = False


class MissingKey(NamedTuple):
    """A place that would define the value if it were filled in: an absent key, argument or tfvars entry."""

    container: Value | Site[Block] | Document
    key: str
    type: Type | None = None


class _Pending:
    """Room for the call of a `Lazy`, which can turn into a plain `Value` only if their slots agree."""

    __slots__ = ("_arguments", "_compute")


@dataclass(eq=False, repr=False, slots=True)
class Value(_Pending):
    """What an expression gives, with where that is defined."""

    data: Data
    origin: Site[Expression] | None = None
    trail: tuple[Step, ...] = ()
    # The values that it was computed from, or that chose it.
    inputs: tuple[Value, ...] = ()
    missing_key: MissingKey | None = None
    type: Type | None = None
    # Terraform unifies its type with another value's, so a new key could make the plan fail.
    unified: bool = False
    # A set of objects, or a list made from one: the order of its elements is Terraform's own affair.
    unordered: bool = False

    def __repr__(self) -> str:
        return f"Value({self.data!r})"

    def via(self, trail: tuple[Step, ...] = (), inputs: tuple[Value, ...] = ()) -> Value:
        """The same value, reached through more hops or chosen by more inputs."""
        copy = Value(*_fields_of(self))
        copy.trail = trail + copy.trail
        copy.inputs += inputs
        return copy

    def inside(self, container: Value, inputs: tuple[Value, ...] = ()) -> Value:
        """This element, as it is when taken out of its container."""
        element = self.via(container.trail, container.inputs + inputs)
        if container.unified and self.type is None:
            element.unified = True
        return element

    def instead_of(self, missing: Value) -> Value:
        """This default, standing in for a value that is null or absent."""
        default = self.via(inputs=(missing,))
        default.missing_key = missing.missing_key or self.missing_key
        return default

    def missing_key_at(self, key: str) -> MissingKey | None:
        """Where a key that this map lacks could be added, if it would then arrive here."""
        if self.unified or (self.type is not None and self.type.kind != "map"):
            return None
        return MissingKey(self, key, self.type.element if self.type else None)

    @property
    def shape(self) -> Value:
        """An input that stands for the keys or the length of a collection, and not for its elements."""
        if isinstance(self.data, Unknown):
            return self
        return Value(None, self.origin, trail=self.trail, inputs=self.inputs, missing_key=self.missing_key)

    @property
    def known(self) -> bool:
        return not isinstance(self.data, Unknown)

    @property
    def failed(self) -> bool:
        return isinstance(self.data, Unknown) and self.data.failed

    @property
    def why_unknown(self) -> str:
        return self.data.reason if isinstance(self.data, Unknown) else ""

    @property
    def is_null(self) -> bool:
        """Null or unset for certain."""
        return self.data is None

    @property
    def is_set(self) -> bool:
        return self.type is not None and self.type.kind == "set"

    @property
    def is_empty(self) -> bool:
        return self.data is None or (isinstance(self.data, (list, dict)) and not self.data)

    @property
    def not_null(self) -> bool:
        """Something other than null for certain, though perhaps unknown."""
        return self.data.not_null if isinstance(self.data, Unknown) else self.data is not None

    @property
    def string(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def boolean(self) -> bool | None:
        if isinstance(self.data, bool):
            return self.data
        return _BOOLEANS.get(self.data) if isinstance(self.data, str) else None

    @property
    def truth(self) -> bool | None:
        """As a switch that is off when null. None when that is unknown."""
        return False if self.data is None else self.boolean

    @property
    def number(self) -> float | None:
        if isinstance(self.data, (int, float, str)) and not isinstance(self.data, bool):
            with suppress(ValueError, OverflowError):
                return float(self.data)
        return None

    @property
    def strings(self) -> list[str] | None:
        """The items of a list of known strings, and none for null."""
        if self.data is None:
            return []
        if not isinstance(self.data, list):
            return None
        items = [item.data for item in self.data if isinstance(item.data, str)]
        return items if len(items) == len(self.data) else None

    @property
    def entries(self) -> dict[str, Value]:
        """Those that a map is seen to hold, even if it is partly unknown."""
        if isinstance(self.data, Unknown):
            return self.data.entries
        return self.data if isinstance(self.data, dict) else {}

    @property
    def literal(self) -> Site[Expression] | None:
        """The origin, if the value is written out there and not computed."""
        node = self.origin.node if self.origin else None
        if isinstance(node, Unary):
            node = node.operand if isinstance(node.operand, Literal) else None
        plain_string = isinstance(node, Template) and node.literal is not None
        return self.origin if plain_string or isinstance(node, (Literal, Tuple, Object)) else None

    @property
    def is_open(self) -> bool:
        """Whether the callers of a library, who cannot be seen, have a say in it."""
        return any(step.open for part in self.parts(elements=False) for step in part.trail)

    @property
    def is_sensitive(self) -> bool:
        return any(step.sensitive for part in self.parts() for step in part.trail)

    def items(self) -> list[tuple[Value, Value]]:
        """The keys and elements of a known collection, in the order in which Terraform walks them."""
        data = self.data
        if isinstance(data, dict):
            return list(zip(map(self._key, sorted(data)), self.elements(), strict=True))
        if not isinstance(data, list):
            return []
        is_set = self.is_set
        return [(item if is_set else self._key(index), item) for index, item in enumerate(self.elements())]

    def elements(self) -> list[Value]:
        data = self.data
        if isinstance(data, dict):
            return [Lazy(Value.inside, data[key], self) for key in sorted(data)]
        return [Lazy(Value.inside, item, self) for item in data] if isinstance(data, list) else []

    def _key(self, key: str | int) -> Value:
        if self.unordered:
            return unknown("the order of a set is not followed", self.shape)
        return Value(key, trail=self.trail, inputs=self.inputs)

    def options(self) -> Iterator[Value]:
        """The values that this may turn out to be: itself, unless it is an undecided choice."""
        if isinstance(self.data, Unknown) and self.data.options:
            for option in self.data.options:
                yield from option.via(self.trail).options()
        else:
            yield self

    def parts(
        self, *, elements: bool = True, inputs: bool = True, but: Container[Value] = ()
    ) -> Iterator[Value]:
        """This value and all that went into it, other than by way of the values in `but`."""
        seen = {self}
        waiting = [] if self in but else [self]
        while waiting:
            value = waiting.pop()
            yield value
            inner = value.inputs if inputs else ()
            if elements and isinstance(value.data, _HOLDERS):
                inner = (*inner, *_held(value.data))
            for part in inner:
                if part not in seen and part not in but:
                    seen.add(part)
                    waiting.append(part)

    def target(self, *types: str, attribute: str = "id") -> Instance | None:
        """The resource or data source whose attribute this value is."""
        for step in self.trail:
            if step.instance and step.path == (attribute,) and (not types or step.instance.type in types):
                return step.instance
        return None

    def chain(self, start: str, site: Site[Expression] | Site[Block] | None = None) -> tuple[Step, ...]:
        """The hops to show, from an argument named `start` to the definition."""
        hops = [step for step in self.trail if not step.silent]
        literal = self.literal
        if hops and literal and not hops[-1].instance and not self.is_sensitive:
            # In YAML a string may have no quotes.
            text = quote(literal.node.literal or "") if isinstance(literal.node, DataString) else literal.text
            short = not isinstance(self.data, (list, dict)) and len(text) <= 24
            hops.append(Step(text if short else "its value", literal))
        first = site or next((step.site for step in hops), self.origin)
        return tuple(step for step in (Step(start, first), *hops) if not is_foreign(step.site))


_FIELDS = [each.name for each in fields(Value)]
_fields_of = attrgetter(*_FIELDS)
_HOLDERS = (Unknown, dict, list)


def _held(data: Unknown | dict[str, Value] | list[Value]) -> Iterable[Value]:
    if isinstance(data, Unknown):
        return (*data.options, *data.entries.values(), *filter(None, (data.each, data.rest)))
    return data.values() if isinstance(data, dict) else data


class Lazy(Value):
    """The result of a call that is made when the value is first looked at."""

    __slots__ = ()

    def __init__(self, compute: Callable[[*_Arguments], Value], *arguments: *_Arguments) -> None:
        self._compute: Callable[..., Value] | None = compute
        self._arguments: tuple[object, ...] = arguments

    def _force(self) -> Data:
        compute, self._compute = self._compute, None
        if compute is None:
            return Unknown(_REFERS_TO_ITSELF)
        try:
            result = _fields_of(compute(*self._arguments))
        except BaseException:
            self._compute = compute
            raise
        self.__class__ = Value  # type: ignore[assignment]
        self._arguments = ()
        Value.__init__(self, *result)
        return self.data


def _forcing(name: str) -> property:
    def read(value: Lazy) -> object:
        value._force()
        return getattr(unknown(_REFERS_TO_ITSELF) if type(value) is Lazy else value, name)

    # Nearly always it is `data` that is asked for first.
    return property(Lazy._force if name == "data" else read)


for _name in _FIELDS:
    setattr(Lazy, _name, _forcing(_name))


def unknown(reason: str, *inputs: Value) -> Value:
    return Value(Unknown(reason), inputs=inputs)


def failure(reason: str, *inputs: Value) -> Value:
    return Value(Unknown(reason, failed=True), inputs=inputs)


def one_of(reason: str, options: Iterable[Value], *inputs: Value) -> Value:
    possible = tuple(option for option in options if not option.failed)
    not_null = bool(possible) and all(option.not_null for option in possible)
    return Value(Unknown(reason, options=possible, not_null=not_null), inputs=inputs + possible)


def spoiled_by(*inputs: Value) -> Value | None:
    """What a computation gives if one of its inputs fails or is unknown."""
    cause = None
    for value in inputs:
        if isinstance(data := value.data, Unknown):
            if data.failed:
                return failure(data.reason, *inputs)
            cause = cause or data
    return unknown(cause.reason, *inputs) if cause else None
