"""No fix changes anything but what it declares.

A fix declares the arguments whose own text it edits, the consumers that it accepted for a definition, and
the planned changes that it resolves.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from codemod.edit import IgnoreChanges
from codemod.engine.safety import backend_keys
from codemod.engine.safety.other_readers import script_reading
from codemod.engine.safety.renames import only_renames
from codemod.engine.safety.trial import Objection, Trial, Weight
from codemod.iteration import grouped
from codemod.rules.finding import Refusal
from codemod.rules.guard import hazards, managed_twin
from codemod.rules.ignores import lies_in
from codemod.rules.plain_data import holds
from codemod.syntax import AttributePath, Expression, GetAttr, Index, Node, Site, format_path
from codemod.terraform import Declaration, Instance, Scope, Unknown, is_foreign
from codemod.terraform.analysis.comparison import Comparison, Difference, DifferenceKind, Failure
from codemod.terraform.analysis.equality import Equality
from codemod.terraform.analysis.readers import Use, UseKind, in_tests, is_library, known_reader, readers
from codemod.terraform.analysis.validation import OF_ANY_RESOURCE
from codemod.terraform.config.references import Reference


def objections(trial: Trial) -> Iterator[Objection]:
    if only_renames(trial):
        return
    impact = _Impact(trial)
    if comparison := trial.comparison:
        yield from breakage(comparison)
        yield from filter(None, map(impact.of_difference, trial.changes))
        for block in comparison.removed:
            if block.kind in ("resource", "module"):
                yield Objection(f"it removes {block.address}, which the next apply may destroy")
        yield from impact.of_tests(comparison)
        yield from impact.of_pending_changes()
    yield from impact.of_live_values()


def breakage(comparison: Comparison) -> Iterator[Objection]:
    """The errors that an edit brings into the next plan."""
    yield from map(_of_failure, comparison.failures)
    for name in comparison.doubts:
        yield Objection(f"{name} may then mix types that Terraform cannot convert to one", is_avoidable=True)
    conditions = (each for each in comparison.differences if each.change is DifferenceKind.CONDITION)
    yield from filter(None, map(_of_condition, conditions))


def _of_failure(failure: Failure) -> Objection:
    verb, weight = ("would", Weight.FATAL) if failure.is_certain else ("may", Weight.UNSAFE)
    reason = f"{failure.name}{_at(failure.site)} {verb} then fail: {failure.reason}"
    return Objection(reason, weight, is_avoidable=True)


class _Impact:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._fix = trial, trial.fix
        self._workspace = trial.before
        self._pending = set(self._fix.pending)
        self._resolved = grouped(self._fix.resolves)
        self._served = grouped(trial.context.definitions.served_by(self._fix.edits))

    def of_difference(self, difference: Difference) -> Objection | None:
        instance, change = difference.instance, difference.change
        if change is DifferenceKind.CONDITION:
            return None
        if change is DifferenceKind.OUTPUT:
            return self._of_output(instance.declaration)
        if change is DifferenceKind.INSTANCES:
            # Only what reads a data source can be harmed by its going.
            reason = f"instances of {instance.declaration.address} may be created or destroyed"
            return None if instance.is_data else Objection(reason)
        if self._has_no_effect(difference):
            return None
        where = f"{format_path(difference.path)} of {_describe(instance)}"
        if not self._is_declared(difference):
            proviso = ", if that were switched on" if difference.is_disabled else ""
            return Objection(f"it would also change {where}{proviso}", is_avoidable=True)
        is_stated = difference.before.known and not difference.before.is_null and not difference.is_disabled
        if is_stated and self._replaces(difference) and not _covers(self._resolved, difference):
            return Objection(f"a change of {where} replaces it")
        return None

    def of_tests(self, comparison: Comparison) -> Iterator[Objection]:
        for scope, names in comparison.changed_names.items():
            if scope.module.folder in self._workspace.project.tests and (twin := comparison.twin(scope)):
                for name in sorted(names):
                    for reference in in_tests(self._workspace, scope.module, name):
                        if _reads_otherwise(reference, scope, twin):
                            yield Objection(f"the test{_at(reference.site)} reads {name}, which changes")

    def of_pending_changes(self) -> Iterator[Objection]:
        """The fix's own `pending` has been through the guard. These are changes that it did not announce."""
        changed = (
            each.instance
            for each in self._trial.changes
            if each.instance.declaration.kind == "resource" and each.instance not in self._pending
            if not each.is_disabled and not _covers(self._resolved, each) and not self._has_no_effect(each)
        )
        for hazard in hazards(list(changed), self._workspace)[:1]:
            yield Objection(f"while the change is pending, {hazard}")

    def of_live_values(self) -> Iterator[Objection]:
        """What the code ignores or leaves out has the live value, for all that reads it."""
        for block, path in dict.fromkeys(self._left_to_the_provider()):
            name = f"{format_path(path)} of {block.address}"
            for use in readers(self._workspace, block, path, self._outside_reader).uses:
                if not self._is_agreed(use):
                    yield Objection(f"{self._reader(use)} may read {name}, and would get its live value")
                    break

    def _left_to_the_provider(self) -> Iterator[tuple[Declaration, AttributePath]]:
        for edit in self._fix.edits:
            if isinstance(edit, IgnoreChanges) and (block := self._workspace.flow.holder(edit.target)):
                yield from ((block, path) for path in edit.paths)
        for each in self._trial.changes:
            is_loose = each.after.is_null or any(option.is_null for option in each.after.options())
            if each.change is DifferenceKind.BLOCKS:
                is_loose = bool(each.before.data)
            if is_loose and not each.instance.partial and each.instance.declaration.kind == "resource":
                yield each.instance.declaration, each.path

    def _is_agreed(self, use: Use) -> bool:
        if use.kind is UseKind.OUTPUT and use.holder:
            return not self._outside_reader(use.holder)
        if use.kind is not UseKind.ARGUMENT or use.holder is None:
            return False
        # Not even `ignore_changes = all` covers `count` and its like.
        is_argument = use.holder.kind == "resource" and OF_ANY_RESOURCE.isdisjoint(use.names[:1])
        is_ignored = is_argument and use.holder.ignored.covers(use.names[:1])
        return is_ignored or (use.holder, use.names) in self._declared_arguments

    @cached_property
    def _declared_arguments(self) -> set[tuple[Declaration, tuple[str, ...]]]:
        """Those that the fix changes on purpose, whatever they read."""
        accepted = (each for each in self._trial.changes if self._is_declared(each) or self._is_live(each))
        return {(each.instance.declaration, _names(each.path)) for each in accepted}

    def _reader(self, use: Use) -> str:
        if use.kind is UseKind.OUTPUT and use.holder:
            reader = self._outside_reader(use.holder)
            return f"{reader}, through {use.holder.address},"
        if use.kind is UseKind.ARGUMENT and use.holder:
            return f"{'.'.join(use.names)} of {use.holder.address}{_at(use.site)}"
        nouns = {UseKind.CONDITION: "the condition", UseKind.TEST: "the test"}
        return nouns.get(use.kind, "the expression") + _at(use.site)

    def _outside_reader(self, output: Declaration) -> str | None:
        """A folder that looks like a library is a root if a plan was made in it."""
        module = output.module
        planned = (scope for scopes in self._trial.context.evidence.bound.values() for scope in scopes)
        has_callers = is_library(self._workspace, module) and all(
            each.module is not module for each in planned
        )
        edited = (
            config
            for path in self._trial.replacements
            for config in self._workspace.flow.configs_reading(path)
        )
        units = [each.root for each in edited if each.remote]
        known = known_reader(self._workspace, module, output.name, units)
        known = known or backend_keys.reader(self._trial, output)
        return known or ("a caller" if has_callers else script_reading(self._trial, output))

    def _of_output(self, output: Declaration) -> Objection | None:
        if reader := self._outside_reader(output):
            return Objection(f"{output.address} changes, and {reader} may rely on it")
        for reference in in_tests(self._workspace, output.module, f"output.{output.name}"):
            return Objection(f"the test{_at(reference.site)} reads {output.address}, which changes")
        for reference in in_tests(self._workspace, output.module, "run"):
            if output.name in _whole(reference).site.text:
                return Objection(f"the test{_at(reference.site)} reads {output.address}, which changes")
        return None

    def _has_no_effect(self, difference: Difference) -> bool:
        instance = difference.instance
        is_ignored = instance.declaration.kind == "resource" and instance.ignores(difference.path)
        return is_ignored or self._is_live(difference) or _is_same_lookup(difference)

    def _is_live(self, difference: Difference) -> bool:
        change = self._trial.context.evidence.drift(difference.instance, difference.path)
        return change is not None and holds(difference.after, change.live, ordered=False)

    def _is_declared(self, difference: Difference) -> bool:
        if difference.is_edited or _covers(self._resolved, difference) or _covers(self._served, difference):
            return True
        if self._fix.passes_in and any(lies_in(difference.instance, call) for call in self._trial.blocks):
            return True
        return _names(difference.path) == self._subject and self._is_its_own(difference.instance)

    @cached_property
    def _subject(self) -> tuple[str, ...] | None:
        """A rule that edits a definition directly means the one argument of its own block that changes."""
        own = {_names(each.path) for each in self._trial.changes if self._is_its_own(each.instance)}
        return own.pop() if len(own) == 1 else None

    def _is_its_own(self, instance: Instance) -> bool:
        return instance.block in self._trial.blocks or instance in self._pending

    def _replaces(self, difference: Difference) -> bool:
        instance = difference.instance
        is_resource = instance.declaration.kind == "resource"
        return is_resource and self._workspace.knowledge.replaces(
            instance.type, difference.path, instance.provider
        )


def _of_condition(difference: Difference) -> Objection | None:
    before, after = difference.before, difference.after
    if after.boolean is True or before.boolean is False or (difference.is_disabled and not before.known):
        return None
    site = difference.instance.locate(difference.path)[0].site
    # A `check` only warns.
    is_certain = (
        after.known and not difference.is_disabled and difference.instance.declaration.kind != "check"
    )
    verb, weight = ("would", Weight.FATAL) if is_certain else ("may", Weight.UNSAFE)
    return Objection(f"the condition{_at(site)} {verb} reject the new value", weight, is_avoidable=True)


def _is_same_lookup(difference: Difference) -> bool:
    """Whether an attribute of a data source gives way to that of the resource that it looks up."""
    for part in difference.before.parts():
        result = part.data
        if isinstance(result, Unknown) and (data := result.instance) and data.is_data and result.path:
            source = difference.after.target(data.type, attribute=str(result.path[0]))
            for scope in (data.scope, *([data.scope.call.scope] if data.scope.call else ())):
                with suppress(Refusal):
                    if source and source.address == managed_twin(data, scope).address:
                        return True
    return False


def _reads_otherwise(reference: Reference, before: Scope, after: Scope) -> bool:
    """A test may set any variable, so what the files leave unknown counts as changed."""
    whole = _whole(reference)
    if not isinstance(whole.node, Expression) or whole.site.text.startswith("output"):
        return True
    old, new = (scope.evaluate(whole.site.at(whole.node)) for scope in (before, after))
    is_followed = old.known or (isinstance(old.data, Unknown) and old.data.instance is not None)
    return not is_followed or not Equality().same(old, new)


def _whole(reference: Reference) -> Reference:
    """With the attributes and indexes that follow it."""
    while (outer := reference.parent) and isinstance(outer.node, GetAttr | Index):
        if outer.node.target is not reference.node:
            break
        reference = outer
    return reference


def _covers(declared: dict[Instance, list[AttributePath]], difference: Difference) -> bool:
    """One path may lie under the other."""
    paths = declared.get(difference.instance, ())
    return any(all(a == b for a, b in zip(path, difference.path, strict=False)) for path in paths)


def _names(path: AttributePath) -> tuple[str, ...]:
    return tuple(step for step in path if type(step) is str)


def _describe(instance: Instance) -> str:
    label = instance.scope.config.label
    return instance.address + (f" (with {label})" if label else "")


def _at(site: Site[Node]) -> str:
    return " in a module that is not yours" if is_foreign(site) else f" at {site.place}"
