"""Why a plan does not know a value: a data source waits for another change, or its source is replaced."""

from collections.abc import Iterator
from functools import cached_property

from codemod.engine.results import EchoSource
from codemod.plan import Action, AttributeChange, Hidden, Plan, PlanValue, ResourceChange
from codemod.rules.evidence import call_out_of_sight, locate
from codemod.terraform import Instance, Scope, Value, deferred_by


class Echoes:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self._plan, self._scope = plan, scope
        self._resources = {str(resource.address): resource for resource in plan.resources}

    def causes(self, resource: ResourceChange, change: AttributeChange) -> tuple[EchoSource, ...]:
        if not _holds_unknown(change.planned):
            return ()
        instance = locate(self._scope, resource)
        causes = list(self._of_value(instance.at(change.path), set())) if instance else []
        if not causes and (instance is None or instance.partial):
            causes = list(self._within_module(resource))
        return tuple(cause for cause in dict.fromkeys(causes) if cause.address != str(resource.address))

    def _of_value(self, value: Value, seen: set[Instance]) -> Iterator[EchoSource]:
        for part in value.parts():
            source = None if part.known else getattr(part.data, "instance", None)
            if source is None or source in seen:
                continue
            seen.add(source)
            if source.is_data:
                yield from self._of_read(source, seen)
            elif (other := self._resources.get(source.address)) and _is_recomputed(other, part):
                yield EchoSource(source.address)

    def _of_read(self, data: Instance, seen: set[Instance]) -> Iterator[EchoSource]:
        if data.address in self._resources or not self._plan.complete:
            yield from self._awaited_by(data.address)
            for name in data.attribute_names():
                for cause in self._of_value(data[name], seen):
                    yield EchoSource(cause.address, data.address)

    def _within_module(self, resource: ResourceChange) -> Iterator[EchoSource]:
        """Where the code cannot be read, the deferred data sources beside a resource are the suspects."""
        for address, other in self._resources.items():
            if other.action is Action.READ and other.address.modules == resource.address.modules:
                yield from self._awaited_by(address)

    def _awaited_by(self, data: str) -> Iterator[EchoSource]:
        for deferred, pending in self._deferrals:
            if data == deferred or data.startswith(f"{deferred}."):
                yield EchoSource(pending, data)

    @cached_property
    def _deferrals(self) -> list[tuple[str, str]]:
        """Each data source, or module out of sight, that waits, and the change that it waits for."""
        found = []
        for address, resource in self._resources.items():
            if resource.action is not Action.READ and (pending := self._nearest(resource)):
                found += [(deferral.instance.address, address) for deferral in deferred_by(pending)]
        return found

    def _nearest(self, resource: ResourceChange) -> Instance | None:
        """Its instance, or the call of the module out of sight that holds it."""
        return locate(self._scope, resource) or call_out_of_sight(self._scope, resource)


def _is_recomputed(resource: ResourceChange, value: Value) -> bool:
    """An update too can make an attribute unknown, as it does azapi's `output`."""
    name = getattr(value.data, "path", ())[:1]
    return resource.action is not Action.UPDATE or any(
        change.path == name and change.planned is Hidden.UNKNOWN for change in resource.changes
    )


def _holds_unknown(value: PlanValue) -> bool:
    if isinstance(value, list | dict):
        return any(map(_holds_unknown, value.values() if isinstance(value, dict) else value))
    return value is Hidden.UNKNOWN
