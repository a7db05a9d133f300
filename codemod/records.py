"""Data classes that are quick to define and to create.

`dataclass(frozen=True)` compiles six methods for each class, which for all of ours takes a third of a short
run. Here only `__init__` is compiled, when it is first needed, and the type checker forbids assignment.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from operator import attrgetter
from reprlib import recursive_repr
from typing import Any, TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    """An immutable, slotted dataclass, compared and hashed by its fields. It has no `__post_init__`."""
    made: Any = entity(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> object:
        return key(self) == key(other) if other.__class__ is self.__class__ else NotImplemented

    _provide(made, __eq__=equals, __hash__=lambda self: hash(key(self)))
    return cast(_Class, made)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def entity(cls: _Class) -> _Class:
    """A slotted dataclass that may change, and is equal only to itself. It has no `__post_init__`."""
    # Without a docstring, `dataclass` works one out from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(slots=True, init=False, eq=False, repr=False)(cls)
    _provide(made, __init__=_DeferredInitializer(made), __repr__=_show)
    return cast(_Class, made)


def _provide(cls: type, **methods: object) -> None:
    """Add the methods that the class does not define for itself."""
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)


class _DeferredInitializer:
    """Stands for `__init__` until that is first looked up."""

    def __init__(self, cls: Any) -> None:
        self._cls = cls

    def __get__(self, instance: object, owner: type | None = None) -> object:
        self._cls.__init__ = initializer = _initializer(self._cls)
        return initializer.__get__(instance, owner)


def _initializer(cls: Any) -> Callable[..., None]:
    """A function with a parameter for each field."""
    names: dict[str, Any] = {"_unset": MISSING}
    parameters, lines = [], []
    for each in fields(cls):
        name, is_made = each.name, each.default_factory is not MISSING
        names[f"_{name}"] = each.default_factory if is_made else each.default
        default = "=_unset" if is_made else "" if each.default is MISSING else f"=_{name}"
        parameters.append(name + default)
        lines.append(f"self.{name} = " + (f"_{name}() if {name} is _unset else {name}" if is_made else name))
    exec(f"def __init__(self, {', '.join(parameters)}): {'; '.join(lines) or 'pass'}", names)
    initializer: Callable[..., None] = names["__init__"]
    initializer.__qualname__ = f"{cls.__qualname__}.__init__"
    return initializer


@recursive_repr()
def _show(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
