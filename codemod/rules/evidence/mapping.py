"""Maps the changes of a plan onto the instances of the code."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from codemod.plan import Action, AttributeChange, Hidden, Plan, PlanValue, ResourceChange
from codemod.plan.model import value_at
from codemod.syntax import AttributePath
from codemod.terraform import Body, Instance, RootConfig, Scope, Value, Workspace


class Fit(NamedTuple):
    """How well a plan fits a run. More is better."""

    # Resources of the plan that the run has.
    found: int = 0
    # Less the unchanged arguments, such as names, that the run gives another value.
    consistency: int = 0


class Evidence:
    def __init__(self, workspace: Workspace, plans: Sequence[tuple[Path | None, Plan]] = ()) -> None:
        self.plans = [plan for _, plan in plans]
        self.bound: dict[str, tuple[Scope, ...]] = {}
        self._changes: dict[Instance, list[tuple[Plan, ResourceChange]]] = {}
        self._contradicted: set[RootConfig] = set()
        for root, plan in plans:
            self._bind(workspace, root, plan)

    def _bind(self, workspace: Workspace, root: Path | None, plan: Plan) -> None:
        fits = fits_of(workspace, root, plan)
        best = max(fits.values(), default=None)
        self.bound[plan.name] = tuple(scope for scope, fit in fits.items() if fit == best)
        for scope in self.bound[plan.name]:
            if best and best.consistency < 0:
                self._contradicted.add(scope.config)
            for resource in plan.resources:
                if instance := locate(scope, resource):
                    self._changes.setdefault(instance, []).append((plan, resource))

    def instances(self) -> Iterator[Instance]:
        """Those that some plan would change."""
        return iter(self._changes)

    def covers(self, instance: Instance) -> bool:
        """Whether a plan would show it if the instance had a change to apply."""
        return instance in self._changes or any(
            plan.complete and self.bound[plan.name] == (instance.scope.root,) for plan in self.plans
        )

    def change(self, instance: Instance) -> ResourceChange | None:
        return next((resource for _, resource in self._changes.get(instance, ())), None)

    def drifts(self, instance: Instance, prefix: AttributePath = ()) -> list[AttributeChange]:
        """The planned changes at or under a path, for as long as the code still asks for them."""
        return [
            change
            for _, resource in self._changes.get(instance, ())
            if resource.action in (Action.UPDATE, Action.REPLACE)
            for change in resource.changes
            if change.path[: len(prefix)] == prefix
            and not change.recomputed
            and still_planned(instance, change)
        ]

    def drift(self, instance: Instance, path: AttributePath) -> AttributeChange | None:
        return next((change for change in self.drifts(instance, path) if change.path == path), None)

    def live(self, instance: Instance, path: AttributePath) -> PlanValue:
        """The live value at a path, as far as a plan shows it."""
        change = self.change(instance)
        return shown_at(change, path) if change else None

    def is_ambiguous(self, instance: Instance) -> bool:
        """Whether the plan may be from another run than this instance's, so that its var-file must stay."""
        if instance.scope.config in self._contradicted:
            return True
        asked = self.drifts(instance)
        return any(
            other is not instance and all(still_planned(other, change) for change in asked)
            for plan, resource in self._changes.get(instance, ())
            for scope in self.bound[plan.name]
            if (other := locate(scope, resource))
        )


def shown_at(resource: ResourceChange, path: AttributePath) -> PlanValue:
    """As much of the live value as the plan shows."""
    value: PlanValue = value_at(resource.live, path)
    return value


def fits_of(workspace: Workspace, root: Path | None, plan: Plan) -> dict[Scope, Fit]:
    """The runs that a plan may have come from."""
    configs = [
        config
        for config in workspace.project.configs
        if config.selected and root in (None, config.root, config.unit)
    ]
    fits = {scope: _fit(scope, plan) for scope in map(workspace.root_scope, configs)}
    return {scope: fit for scope, fit in fits.items() if fit.found or not _changes_code(plan)}


def _changes_code(plan: Plan) -> bool:
    """What a plan destroys may have left the code, so it says nothing of the plan's root."""
    return any(resource.action is not Action.DELETE for resource in plan.resources)


def _fit(scope: Scope, plan: Plan) -> Fit:
    found = contradictions = 0
    for resource in plan.resources:
        if instance := locate(scope, resource):
            found += 1
            contradictions += _contradictions(instance, resource)
        elif call_out_of_sight(scope, resource):
            found += 1
    return Fit(found, -contradictions)


def locate(scope: Scope, resource: ResourceChange) -> Instance | None:
    address = resource.address
    if not address.modules and not scope.module.mentions(address.type):
        return None
    return scope.find(address.modules, address.mode, address.type, address.name, address.key)


def call_out_of_sight(root: Scope, resource: ResourceChange) -> Instance | None:
    """The call, if the address leads into a module that cannot be read in full."""
    scope = root
    for name, key in resource.address.modules:
        call = scope.keyed(scope.module.declaration("module", name), key)
        child = scope.child(call) if call else None
        if child is None or child.release:
            return call
        scope = child
    return None


def _contradictions(instance: Instance, resource: ResourceChange) -> int:
    changed = {change.path[0] for change in resource.changes}
    segments = _plain(str(resource.live.get("id"))).split("/")
    parents = instance.scope.workspace.knowledge.named_in_ids
    count = 0
    for name in instance.attribute_names():
        live = resource.live.get(name)
        if name in changed or instance.ignores((name,)):
            continue
        if isinstance(live, str) and instance[name].string is not None:
            count += _plain(live) != _plain(instance[name].string or "")
        elif live is None and name in parents and len(segments) > 2 and instance[name].string:
            # Plan text hides most arguments, but an id spells out the names of the resource's parents.
            count += _plain(instance[name].string or "") not in segments
    return count


def _plain(text: str) -> str:
    # Providers normalise names such as "West Europe".
    return text.replace(" ", "").lower()


def still_planned(instance: Instance, change: AttributeChange) -> bool:
    if instance.ignores(change.path):
        return False
    configured = instance.at(change.path)
    if isinstance(change.live, dict) and change.planned is None:
        return _is_absent(configured, change)
    if change.partial and (items := configured.strings) is not None:
        return all(item in items for item in change.added_items) and not any(
            item in items for item in change.removed_items
        )
    if configured.is_null:
        # An unset argument is planned as its default, but an absent block or key is never planned.
        return not isinstance(change.planned, dict) and not (
            isinstance(change.planned, list) and change.planned
        )
    return _yields(configured, change.planned)


def _is_absent(configured: Value, change: AttributeChange) -> bool:
    if not isinstance(configured.data, Body):
        return configured.is_empty or not configured.known
    body = configured.data
    if not body.certain:
        return True
    # Of several blocks, the one at this place need not be the one that the plan removes.
    assert body.parent is not None and isinstance(change.live, dict)
    siblings = body.parent.nested(str(body.path[-2]))
    repeatable = len(siblings) > 1 or not change.exact_position or "name" in change.live
    return repeatable and not any(_yields(Value(sibling), change.live) for sibling in siblings)


def _yields(configured: Value, planned: PlanValue) -> bool:
    """False only if the code gives another value for certain."""
    data = configured.data
    if not configured.known or data is None or planned in (Hidden.SENSITIVE, Hidden.UNREADABLE):
        return True
    if planned is Hidden.UNKNOWN:
        return not all(part.known for part in configured.parts()) or any(s.instance for s in configured.trail)
    if isinstance(data, Body):
        names = planned.items() if isinstance(planned, dict) else ()
        return planned is not None and all(_yields(data[name], item) for name, item in names)
    if isinstance(data, dict):
        entries = planned if isinstance(planned, dict) else {}
        return data.keys() == entries.keys() and all(_yields(data[key], entries[key]) for key in data)
    if isinstance(data, list):
        items = planned if isinstance(planned, list) else []
        # A set may come in any order, but most items are in their own place.
        return len(data) == len(items) and all(
            _yields(ours, theirs) or any(_yields(ours, other) for other in items)
            for ours, theirs in zip(data, items, strict=True)
        )
    if isinstance(planned, bool):
        return configured.boolean is planned
    if isinstance(planned, int | float):
        return configured.number == planned
    spelt = str(data).lower() if isinstance(data, bool) else str(data)
    return spelt == (planned or "") or (isinstance(planned, str) and _plain(spelt) == planned)
