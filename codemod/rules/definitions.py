"""Changes a value where it is defined, provided that every consumer of the definition is served."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

from codemod.edit import Append, Draft, Edit, EditError
from codemod.rules.cycles import makes_a_cycle
from codemod.rules.evidence.mapping import Evidence
from codemod.rules.latent_uses import LatentUse, LatentUses
from codemod.rules.places import Place, places
from codemod.rules.refusal import Breaks, Refusal
from codemod.syntax import AttributePath, Document, Site, Tuple, to_hcl
from codemod.terraform import Consumer, Declaration, Instance, Role, Scope, Unknown, Value, Workspace

Serves = Callable[[Consumer], bool]


def serving(instances: Iterable[Instance], *paths: AttributePath) -> Serves:
    """Accept the consumers that are these arguments of these instances, or of a stand-in that is off."""
    wanted = set(instances)

    def serves(consumer: Consumer) -> bool:
        instance = consumer.instance
        if not any(path[: len(consumer.path)] == consumer.path for path in paths):
            return False
        return instance in wanted or (
            instance.disabled and any(stands_for(instance, each) for each in wanted)
        )

    return serves


def stands_for(disabled: Instance, other: Instance) -> bool:
    """Whether a block that is off would make the same thing: in another run, or as its alternative."""
    if _route(disabled) == _route(other):
        return True
    if disabled.scope is not other.scope or disabled.type != other.type:
        return False
    return disabled["name"].string is not None and disabled["name"].string == other["name"].string


def _route(instance: Instance) -> list[Declaration]:
    """Its block, after the module calls that lead there."""
    call = instance.scope.call
    return [*(_route(call) if call else ()), instance.declaration]


class Definitions:
    def __init__(self, workspace: Workspace, evidence: Evidence) -> None:
        self._workspace = workspace
        self._evidence = evidence
        self._consumers: dict[Place, list[Consumer]] = {}
        self._latent = LatentUses(workspace)
        self._latent_at: dict[Place, list[tuple[LatentUse, Scope]]] = {}
        # The consumers that each edit was accepted for, and why the engine has since turned some down.
        self._served: dict[Edit, dict[tuple[Instance, AttributePath], None]] = {}
        self._banned: dict[Edit, str] = {}
        # The consumers of one definition all ask for the same trial.
        self.tried = lru_cache(maxsize=8)(partial(trial, workspace))

    def consumers(self, place: Place) -> list[Consumer]:
        if place not in self._consumers:
            self._consumers[place] = place.consumers(self._workspace)
        return self._consumers[place]

    def set(self, value: Value, data: object, serves: Serves, *, live_in: Instance | None = None) -> Edit:
        """Give the value a new one, as plain data. `live_in` names the instance whose plan it comes from."""
        [edit] = self.edit(value, data, serves, lambda place: [place.set(to_hcl(data))], live_in=live_in)
        return edit

    def extend(
        self, value: Value, items: Sequence[object], serves: Serves, *, live_in: Instance | None = None
    ) -> tuple[Edit, ...]:
        """Add items to the end of a list, which may be unset."""
        present = value.strings
        data = [*(present or ()), *items]

        def build(place: Place) -> Sequence[Edit]:
            anchor = place.anchor
            if not place.keys and isinstance(anchor, Site) and isinstance(anchor.node, Tuple):
                return [Append(anchor.at(anchor.node), to_hcl(item)) for item in items]
            if present is None:
                raise Refusal("its items are not plain strings")
            return [place.set(to_hcl(data))]

        return self.edit(value, list(items), serves, build, live_in=live_in)

    def edit(
        self,
        value: Value,
        sample: object,
        serves: Serves,
        build: Callable[[Place], Sequence[Edit]],
        *,
        live_in: Instance | None = None,
    ) -> tuple[Edit, ...]:
        """The edits that `build` makes at the best place that will do. Raises Refusal if none will."""
        if not value.known:
            raise Refusal(f"its value is unknown: {value.why_unknown}")
        refusals = []
        for place in places(value, sample):
            try:
                edits = tuple(build(place))
                self.vet(place, edits, serves, live_in=live_in)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                return edits
        raise refusals[0] if refusals else Refusal("its value is computed, or has no place that can be set")

    def vet(
        self, place: Place, edits: Sequence[Edit], serves: Serves, *, live_in: Instance | None = None
    ) -> None:
        """Raises Refusal unless every consumer of the place is served, and its conditions hold afterwards."""
        for edit in edits:
            if reason := self._banned.get(edit):
                raise Breaks(reason)
        if live_in and self._belongs_to_one_config(place) and self._evidence.is_ambiguous(live_in):
            raise Refusal(f"the plan may not be from a run with {place}; name its file with --var-file")
        consumers = self.consumers(place)
        conditions = [consumer for consumer in consumers if consumer.role is Role.CONDITION]
        for consumer in consumers:
            if consumer.role is not Role.CONDITION and not serves(consumer):
                raise Refusal(f"its definition at {place} is also used by {consumer}")
        self._vet_latent_uses(place, serves)
        if conditions:
            edited = self.tried(tuple(edits))
            for condition in conditions:
                before, after = condition.value, reevaluated(condition, edited)
                if after.boolean is not True and not (condition.body.disabled and not before.known):
                    where = f"{condition.site.path.name}:{condition.site.line}"
                    verdict = "would" if after.known or after.failed else "might"
                    raise Refusal(f"the condition at {where} {verdict} reject the new value")
        served = dict.fromkeys((each.instance, each.path) for each in consumers)
        for edit in edits:
            self._served.setdefault(edit, served)

    def served_by(self, edits: Iterable[Edit]) -> Iterator[tuple[Instance, AttributePath]]:
        """The arguments for which `vet` has accepted some edits."""
        return (each for edit in edits for each in self._served.get(edit, ()))

    def ban(self, edits: Iterable[Edit], reason: str) -> bool:
        """Make `vet` refuse those of some edits that it has accepted. False if there are none."""
        fresh = {edit: reason for edit in edits if edit in self._served and edit not in self._banned}
        self._banned |= fresh
        return bool(fresh)

    def makes_a_cycle(self, code: str, instance: Instance) -> bool:
        """Whether an argument of the instance that is defined by this code would wait for itself."""
        return makes_a_cycle(code, instance)

    def _vet_latent_uses(self, place: Place, serves: Serves) -> None:
        if place not in self._latent_at:
            self._latent_at[place] = list(self._latent.find(self.consumers(place), place.affects))
        for use, scope in self._latent_at[place]:
            if use.is_fragile:
                raise Breaks(f"another value could break {use}")
            if use.switch and not all(map(serves, self._latent.consumers(use.switch, scope))):
                raise Refusal(f"its definition at {place} also serves {use}, which is switched off")

    def _belongs_to_one_config(self, place: Place) -> bool:
        path = place.document.path
        configs = self._workspace.project.configs
        roots = {config.root for config in configs if path in config.var_files}
        return any(config.root in roots and path not in config.var_files for config in configs)


def trial(workspace: Workspace, edits: Sequence[Edit]) -> Workspace:
    """The project as it would be after some edits."""
    draft = Draft()
    try:
        draft.apply(edits)
    except EditError as error:
        raise Refusal(str(error)) from error
    return workspace.with_files({path: Document(path, after) for path, _, after in draft.changes()})


def reevaluated(consumer: Consumer, workspace: Workspace) -> Value:
    """What the same consumer gets in an edited project."""
    twin = workspace.counterpart(consumer.instance)
    return twin.at(consumer.path) if twin else Value(Unknown("its block is gone"))
