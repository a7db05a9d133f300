"""What plug-ins tell the engine of providers and registry modules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field

from codemod.records import record
from codemod.syntax import AttributePath
from codemod.terraform.models import Model


@record
class Spelling:
    """An argument or block that only some releases of a provider accept, so that its use dates the code."""

    resource_type: str
    # Nested block types, then the name.
    path: tuple[str, ...]
    versions: str


@record
class Knowledge:
    spellings: tuple[Spelling, ...] = ()
    models: tuple[Model, ...] = ()
    # For a resource type, all the arguments and blocks that can force its replacement.
    replacing: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # Arguments that are updated in place on a type that `replacing` does not list.
    in_place: frozenset[str] = frozenset()
    # For a data source type: the arguments by which it names the managed resource of the same type.
    lookups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Arguments whose values recur as segments of a resource's id.
    named_in_ids: frozenset[str] = frozenset()
    # For a map that many types share, such as `tags`: the types that take it, each with its releases.
    maps: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def __or__(self, other: Knowledge) -> Knowledge:
        return Knowledge(
            self.spellings + other.spellings,
            self.models + other.models,
            {**self.replacing, **other.replacing},
            self.in_place | other.in_place,
            {**self.lookups, **other.lookups},
            self.named_in_ids | other.named_in_ids,
            {
                name: {**self.maps.get(name, {}), **other.maps.get(name, {})}
                for name in {*self.maps, *other.maps}
            },
        )

    def may_replace(self, resource_type: str, path: AttributePath) -> bool:
        """True unless a change of this argument is known to be made in place."""
        names = [step for step in path if isinstance(step, str)]
        if resource_type not in self.replacing:
            return not names or names[0] not in self.in_place
        prefixes = (".".join(names[: size + 1]) for size in range(len(names)))
        return any(prefix in self.replacing[resource_type] for prefix in prefixes)

    def keywords(self, words: Iterable[str]) -> tuple[str, ...]:
        """The words, and those that call a registry module whose model holds one of them."""
        wanted = tuple(words)
        models = (model for model in self.models if any(word in model.text for word in wanted))
        return wanted + tuple(word for model in models for word in model.keywords)
