"""Immutable data classes that are quick to define and to create.

`dataclass(frozen=True)` compiles six methods for each class, which for all of ours takes a third of a short
run. Here only `__init__` is compiled, and it is the type checker that forbids assignment.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    """A slotted dataclass that is compared, hashed and shown by its fields."""
    made: Any = dataclass(slots=True, eq=False, repr=False)(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> object:
        return key(self) == key(other) if other.__class__ is self.__class__ else NotImplemented

    methods: dict[str, Callable[..., object]] = {
        "__eq__": equals,
        "__hash__": lambda self: hash(key(self)),
        "__repr__": _show,
    }
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(made, name, method)
    return cast(_Class, made)


def _show(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
