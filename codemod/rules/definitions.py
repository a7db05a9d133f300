"""Changes a value where it is defined, provided that every consumer of the definition is served."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from codemod.edit import Append, Edit, EditError, Replace, SetAttribute, SetKey, Transaction
from codemod.edit.data_scalars import data_obstacle
from codemod.iteration import reachable
from codemod.rules.evidence import Evidence
from codemod.rules.finding import Breaks, Finding, Refusal
from codemod.rules.latent_uses import LatentUse, LatentUses
from codemod.syntax import (
    AttributePath,
    Block,
    Document,
    Expression,
    Object,
    Site,
    Tuple,
    parse_expression,
    to_hcl,
)
from codemod.syntax.data_values import DataScalar
from codemod.terraform import (
    Anchor,
    Consumer,
    Declaration,
    Instance,
    MissingKey,
    Role,
    Scope,
    Unknown,
    Value,
    Workspace,
    is_foreign,
    place_of,
)
from codemod.terraform.analysis.consumers import Spot
from codemod.terraform.config.modules import InstalledDocument
from codemod.terraform.config.references import names_in

# More values than this are first tried together, as a trial for each would expand a large map once for each.
FEW = 16


class Place(NamedTuple):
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
            anchor.holds(step.site) for step in value.trail if step.silent and step.site
        )

    def _passes_through(self, other: Place) -> bool:
        # Each configuration would add a key to its own strongest var-file, but a weaker one reaches it too.
        var_files = isinstance(self.anchor, Document) and isinstance(other.anchor, Document)
        shared = min(len(self.keys), len(other.keys))
        return (var_files or self.anchor == other.anchor) and self.keys[:shared] == other.keys[:shared]


def _anchors(value: Value) -> Iterator[Spot]:
    """The expressions that affect a value, unless they vanish."""
    if value.origin is not None:
        yield value.origin
    if value.missing_key:
        yield from ((place.anchor, place.keys[0]) for place in _places_to_add(value.missing_key))


def _set_in(target: Site[Block] | Document, keys: tuple[str, ...], code: str) -> Edit:
    return SetAttribute(target, keys[0], code) if len(keys) == 1 else SetKey(target, keys, code)


def places(value: Value, sample: object = None) -> list[Place]:
    """Best first. `sample` is plain data of the shape that is to go there, which the types must admit."""
    literal = (
        [Place(value.literal, vanishes=sample is None)]
        if value.literal and not is_foreign(value.literal) and not _has_fixed_length(value)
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


def _why_no_place(value: Value) -> str:
    lacking = value.missing_key.container if value.missing_key else None
    holder = lacking if isinstance(lacking, Value) else value
    sites = (each.origin for each in holder.elements() if each.origin)
    if data := next((site for site in sites if isinstance(site.node, DataScalar)), None):
        return f"its items are in {data.path.name}, and no item is added to a data file or removed"
    for site, state in ((value.origin, "it is set at"), (lacking, "it is missing from the block at")):
        if isinstance(site, Site) and isinstance(site.document, InstalledDocument):
            return f"{state} {place_of(site)}, where no input reaches it, so that source has to change"
    return "its value is computed, or has no place that can be set"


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
        if isinstance(container, Document) or not is_foreign(container):
            yield Place(container, keys)
        return
    literal = container.literal
    own = (
        [Place(literal, keys)]
        if literal and isinstance(literal.node, Object) and not is_foreign(literal)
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
    """Whether a block that is off would make the same thing: with other inputs, or as its alternative."""
    if _route(disabled) == _route(other):
        return True
    if disabled.scope is not other.scope or disabled.type != other.type:
        return False
    return disabled["name"].string is not None and disabled["name"].string == other["name"].string


def _route(instance: Instance) -> list[Declaration]:
    """Its block, and the module calls that lead there."""
    return [each.declaration for each in (instance, *instance.scope.outer_calls())]


class Claim(NamedTuple):
    edits: tuple[Edit, ...]
    is_met: Callable[[Workspace], bool]


class Definitions:
    """Edits a value where it is defined, provided that all its users want the change."""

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
        self._assumed: list[Claim] | None = None

    def achieves(self, edits: tuple[Edit, ...], is_met: Callable[[Workspace], bool]) -> bool:
        """Whether the project passes a test after some edits. Raises Refusal if they cannot be made."""
        if self._assumed is None:
            return is_met(self.tried(edits))
        self._assumed.append(Claim(edits, is_met))
        return True

    def findings_of(self, works: Sequence[Callable[[], Finding]]) -> list[Finding]:
        """The finding of each work. Many share one trial, as one for each would read a large file as often.

        `achieves` first says yes to all. A work is done again unless the shared trial bears that out.
        """
        if len(works) <= FEW:
            return [work() for work in works]
        drafts = list(map(self._draft, works))
        edits = (edit for found, claims in drafts if found.fix and claims for edit in found.fix.edits)
        edited = None
        with suppress(Refusal):
            edited = self.tried(tuple(dict.fromkeys(edits)))

        def stands(found: Finding, claim: Claim) -> bool:
            is_fix = found.fix is not None and found.fix.edits == claim.edits
            return is_fix and edited is not None and claim.is_met(edited)

        return [
            found if all(stands(found, claim) for claim in claims) else work()
            for work, (found, claims) in zip(works, drafts, strict=True)
        ]

    def _draft(self, work: Callable[[], Finding]) -> tuple[Finding, list[Claim]]:
        self._assumed = claims = list[Claim]()
        try:
            return work(), claims
        finally:
            self._assumed = None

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
        raise refusals[0] if refusals else Refusal(_why_no_place(value))

    def vet(
        self, place: Place, edits: Sequence[Edit], serves: Serves, *, live_in: Instance | None = None
    ) -> None:
        """Raises Refusal unless every consumer of the place is served, and its conditions hold afterwards."""
        for edit in edits:
            if reason := self._banned.get(edit):
                raise Breaks(reason)
            if reason := data_obstacle(edit):
                raise Refusal(reason)
        if live_in and self._belongs_to_one_config(place) and self._evidence.is_ambiguous(live_in):
            raise Refusal(f"the plan may not have been made with {place}; name its file with --var-file")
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
                is_moot = before.boolean is False or (condition.body.disabled and not before.known)
                if after.boolean is not True and not is_moot:
                    where = place_of(condition.site)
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
        return waits_for_itself(parse_expression(code), instance)

    def _vet_latent_uses(self, place: Place, serves: Serves) -> None:
        if place not in self._latent_at:
            self._latent_at[place] = list(self._latent.find(self.consumers(place), place.affects))
        for use, scope in self._latent_at[place]:
            if use.is_fragile:
                raise Breaks(f"another value could break {use}")
            if use.switch and not all(map(serves, self._latent.consumers(use.switch, scope))):
                raise Refusal(f"its definition at {place} also feeds {use}, which is switched off")

    def _belongs_to_one_config(self, place: Place) -> bool:
        path = place.document.path
        configs = self._workspace.project.configs
        roots = {config.root for config in configs if path in config.var_files}
        return any(config.root in roots and path not in config.var_files for config in configs)


def trial(workspace: Workspace, edits: Sequence[Edit]) -> Workspace:
    """The project as it would be after some edits."""
    transaction = Transaction()
    try:
        transaction.apply(edits)
    except EditError as error:
        raise Refusal(str(error)) from error
    return workspace.with_files({path: Document(path, after) for path, _, after in transaction.changes()})


def reevaluated(consumer: Consumer, workspace: Workspace) -> Value:
    """What the same consumer gets in an edited project."""
    twin = workspace.counterpart(consumer.instance)
    return twin.at(consumer.path) if twin else Value(Unknown("its block is gone"))


def waits_for_itself(expression: Expression, instance: Instance) -> bool:
    """Terraform orders a local or a variable as a whole, so it waits for all that any part of it names."""
    names = names_in(expression)
    variables = {name for name in names if name.startswith("var.")}
    if names > variables and names & _dependents(instance.block):
        return True
    call = instance.owner.scope.call
    if call is None:
        return False
    inputs = (call.expression(name.removeprefix("var.")) for name in variables)
    return any(waits_for_itself(site.node, call) for site in inputs if site)


def _dependents(block: Declaration) -> set[str]:
    """The block, and the locals and blocks of its module that may wait for it."""

    def users(name: str) -> Iterator[str]:
        for holder in block.module.holders(name):
            if holder.kind == "locals":
                yield from (f"local.{local}" for local in block.module.locals_holding(holder, name))
            else:
                yield holder.address.removeprefix("data.")

    return set(reachable(block.address, users))
