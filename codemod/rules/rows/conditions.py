"""What a row can ask of an instance. Paths are written as in `ignore_changes`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from codemod.plan import PlanValue
from codemod.rules.applied.values import EditStatus
from codemod.rules.context import Context
from codemod.rules.plain_data import holds
from codemod.syntax import AttributePath, Key, format_path, parse_path
from codemod.terraform import Instance, ResolvedBlock, Step, Unknown, Value


class Verdict(NamedTuple):
    # None where the files do not settle it.
    holds: bool | None
    # Why it does not hold, or what is not settled.
    reason: str = ""
    # It holds by a library's defaults, and callers out of sight may choose otherwise.
    is_open: bool = False
    chain: tuple[Step, ...] = ()


Condition = Callable[[Context, Instance], Verdict]

path_of = cache(parse_path)


def all_of(*conditions: Condition) -> Condition:
    def judge(context: Context, instance: Instance) -> Verdict:
        verdicts = []
        for condition in conditions:
            verdicts.append(condition(context, instance))
            if verdicts[-1].holds is False:
                return verdicts[-1]
        return weakest(verdicts)

    return judge


def any_of(*conditions: Condition, otherwise: str = "") -> Condition:
    """`otherwise` is the reason to give if none holds."""

    def judge(context: Context, instance: Instance) -> Verdict:
        best = max((condition(context, instance) for condition in conditions), key=strength)
        return Verdict(False, otherwise) if best.holds is False and otherwise else best

    return judge


def certainly(condition: Condition) -> Condition:
    """It fails where the files leave the condition unknown, or to a library's callers."""

    def judge(context: Context, instance: Instance) -> Verdict:
        verdict = condition(context, instance)
        return verdict if verdict.holds and not verdict.is_open else Verdict(False, verdict.reason)

    return judge


def weakest(verdicts: Sequence[Verdict]) -> Verdict:
    chain = next((verdict.chain for verdict in verdicts if verdict.chain), ())
    return min(verdicts, key=strength, default=Verdict(True))._replace(chain=chain)


def strength(verdict: Verdict) -> int:
    return {False: 0, None: 1, True: 2 if verdict.is_open else 3}[verdict.holds]


def satisfies(test: Callable[[Instance], bool], otherwise: str) -> Condition:
    """Any test of your own. `otherwise` is the reason that --verbose gives where it fails."""
    return lambda _, instance: Verdict(True) if test(instance) else Verdict(False, otherwise)


def equals(
    path: str, *wanted: PlanValue, default: bool | str | None = None, negated: bool = False
) -> Condition:
    """The argument has one of these values. `default` is what the provider takes when it is null."""

    def judge(context: Context, instance: Instance) -> Verdict:
        value = _as_planned(context, instance, path_of(path))
        options = (Value(default) if option.is_null else option for option in value.options())
        outcomes = {_is_one_of(option, wanted) for option in options}
        if outcomes == {negated}:
            return Verdict(False, f"{path} is not set" if value.is_null else f"{path} has another value")
        if outcomes != {not negated}:
            return Verdict(None, f"{path} is unknown")
        return _resting_on(value, path)

    return judge


def may_differ(path: str, other: str) -> Condition:
    """It fails only where the files show that two arguments hold the same number."""

    def test(instance: Instance) -> bool:
        one, two = instance.at(path_of(path)), instance.at(path_of(other))
        return one.number is None or one.number != two.number or one.is_open or two.is_open

    return satisfies(test, f"{path} equals {other}")


def is_on(path: str, *, default: bool = False) -> Condition:
    return any_of(equals(path, True, default=default), otherwise=f"{path} is off")


def is_set(path: str) -> Condition:
    """The code gives the argument, block or key."""

    def judge(_: Context, instance: Instance) -> Verdict:
        value = _configured(instance, path_of(path))
        if value is None or value.is_empty:
            return Verdict(False, f"{path} is not set")
        in_doubt = isinstance(value.data, ResolvedBlock) and not switch_of(value.data).known
        if in_doubt or any(option.is_null for option in value.options()):
            return Verdict(None, f"{path} may not be set")
        return _resting_on(value, path)

    return judge


def is_live(path: AttributePath, otherwise: str) -> Condition:
    """A plan shows that the resource has a value there."""

    def judge(context: Context, instance: Instance) -> Verdict:
        return Verdict(False, otherwise) if context.evidence.live(instance, path) is None else Verdict(True)

    return judge


def is_steady(path: str) -> Condition:
    """No change of this other argument waits to be applied, as far as can be seen."""

    def judge(context: Context, instance: Instance) -> Verdict:
        steps = path_of(path)
        if (
            context.evidence.drift(instance, steps)
            or context.history.compare(instance, steps) is EditStatus.EDITED
        ):
            return Verdict(False, f"a change of {path} is not applied yet")
        return Verdict(True)

    return judge


def is_not_just_deleted(path: str) -> Condition:
    """For an argument whose deletion asks for something, such as a default. The files cannot show that.

    Where the code sets it, or there is a plan or an applied revision, the engine looks for the edit.
    """

    def judge(context: Context, instance: Instance) -> Verdict:
        is_vouched = context.history.is_declared or context.selected_by_name
        if is_vouched or context.evidence.covers(instance) or not leaves_out(instance, path_of(path)).holds:
            return Verdict(True)
        return Verdict(None, f"{path} may have just been deleted: --applied REV or a plan would tell")

    return judge


def is_null(path: str) -> Condition:
    """The files show that it has no value at all. Unlike `is_unset`, it fails for "" and in doubt."""
    return satisfies(lambda each: each.at(path_of(path)).is_null, f"{path} may have a value")


def is_ignored(path: str) -> Condition:
    """`ignore_changes` has this very entry."""
    return satisfies(
        lambda each: path_of(path) in each.declaration.ignored.paths, f"it does not ignore {path}"
    )


def provider_is(versions: str) -> Condition:
    """The newest release that the constraints admit is one of these."""
    return satisfies(lambda each: each.provider.newest_is(versions), f"its provider is not {versions}")


def is_unset(path: str) -> Condition:
    return lambda _, instance: leaves_out(instance, path_of(path))


def leaves_out(instance: Instance, path: AttributePath) -> Verdict:
    value = _configured(instance, path)
    if value is None:
        return Verdict(True)
    if not value.is_empty:
        return Verdict(False, f"{format_path(path)} is set")
    return _resting_on(value, format_path(path))


def _as_planned(context: Context, instance: Instance, path: AttributePath) -> Value:
    """The configured value or, where the files do not give it, the one in a plan."""
    value = instance.at(path)
    if value.known or instance.partial:
        return value
    change = context.evidence.drift(instance, path)
    shown = change.planned if change else context.evidence.live(instance, path)
    return Value(shown) if isinstance(shown, bool | int | float | str) else value


def _is_one_of(value: Value, wanted: Sequence[PlanValue]) -> bool | None:
    return any(holds(value, data) for data in wanted) if value.known else None


def _configured(instance: Instance, path: AttributePath) -> Value | None:
    """None for a key that a partly unknown map is not seen to hold."""
    if isinstance(path[-1], Key):
        held = instance.at(path[:-1]).data
        if isinstance(held, Unknown) and path[-1] not in held.entries:
            return None
    body, rest = instance.locate(path)
    if rest and isinstance(rest[0], str) and body.block_sites(rest[0]):
        if body.nested(rest[0]):
            return Value(body.nested(rest[0])[0]) if len(rest) == 1 else Value(None)
        return Value(None, inputs=tuple(map(switch_of, body.nested(rest[0], disabled=True))))
    return instance.at(path)


def switch_of(block: ResolvedBlock) -> Value:
    """The `for_each` that decides whether a nested block exists."""
    for_each = block.dynamic_for_each
    return block.parent.evaluate(for_each) if for_each and block.parent else Value(None)


def _resting_on(value: Value, path: str) -> Verdict:
    is_open = (switch_of(value.data) if isinstance(value.data, ResolvedBlock) else value).is_open
    return Verdict(True, f"this module's callers decide {path}" if is_open else "", is_open)
