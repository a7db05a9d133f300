"""What Terraform said of a root, and what the difference between two such observations means."""

from collections import Counter
from dataclasses import dataclass

from codemod.plan import Action, Plan, ResourceAddress
from codemod.verify.diagnostics import Diagnostic

_HARMS = {Action.REPLACE: "replace", Action.DELETE: "destroy"}
_VERBS = _HARMS | {Action.CREATE: "add", Action.UPDATE: "change"}
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Observation:
    errors: tuple[Diagnostic, ...] = ()
    plan: Plan | None = None


def harm(before: Observation, after: Observation) -> str | None:
    """The errors, replacements and destroys that only `after` has, in words that follow "it"."""
    if added := Counter(after.errors) - Counter(before.errors):
        return f"adds an error ({next(iter(added)).describe()})"
    if before.plan is not None and after.plan is None:
        return "makes the plan fail"
    known = _destructive(before)
    if new := [each for each in _destructive(after) if each not in known]:
        named = ", ".join(f"{_HARMS[action]} {address}" for action, address in new[:_MOST_NAMED])
        rest = f" and {len(new) - _MOST_NAMED} more" if len(new) > _MOST_NAMED else ""
        return f"makes the plan {named}{rest}"
    return None


def summarize(before: Observation, after: Observation) -> str:
    if before.plan is not None:
        return f"{count_changes(before)} -> {count_changes(after)}"
    if after.errors:
        return f"validate fails as it did before, which may hide new errors ({after.errors[0].describe()})"
    return "validate passed"


def count_changes(observation: Observation) -> str:
    counts = Counter(change.action for change in (observation.plan.resources if observation.plan else ()))
    words = ", ".join(f"{counts[action]} to {verb}" for action, verb in _VERBS.items() if counts[action])
    return (words or "no changes") + " (stopped by prevent_destroy)" * bool(observation.errors)


def _destructive(observation: Observation) -> list[tuple[Action, ResourceAddress]]:
    changes = observation.plan.resources if observation.plan else ()
    return [(change.action, change.address) for change in changes if change.action in _HARMS]
