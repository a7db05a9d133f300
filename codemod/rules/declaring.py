"""Rules that state in the code what Azure holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from codemod import (
    AttributeChange,
    AttributePath,
    Context,
    Declaration,
    Edit,
    Finding,
    Fix,
    Instance,
    Refusal,
    Resource,
    Safety,
    Transform,
    format_path,
)
from codemod.rules import DesiredValue, describe, holds_hidden, live_value, set_value

NOTHING_TO_APPLY = "Nothing to apply: the code states the live value."


@dataclass(eq=False, slots=True)
class Outcome:
    """What comes of the wishes for one block."""

    edits: list[Edit] = field(default_factory=list)
    granted: list[DesiredValue] = field(default_factory=list)
    refused: list[tuple[DesiredValue, Refusal]] = field(default_factory=list)
    # Instances that the edits reach, though they had no wish.
    others: list[Instance] = field(default_factory=list)

    def fix(
        self,
        effect: str = NOTHING_TO_APPLY,
        *,
        safe: bool = True,
        changes: bool = False,
        expected: bool = False,
    ) -> Fix:
        """`changes` says that the values may not be the live ones."""
        if self.others:
            effect = (
                f"The block also serves {describe(self.others[0])}, for which no plan shows this: the next "
                "apply may change it."
            )
        pending = [wish.instance for wish in self.granted if changes] + self.others
        return Fix(
            tuple(dict.fromkeys(self.edits)),
            Safety.SAFE if safe and not self.others else Safety.UNSAFE,
            effect,
            pending=tuple(dict.fromkeys(pending)),
            resolves=tuple((wish.instance, wish.path) for wish in self.granted),
            expected=expected,
        )

    def findings(self, block: Declaration, problem: str, fix: Fix, subject: str = "") -> Iterator[Finding]:
        if self.edits:
            yield Finding(block, problem, fix, subject=subject)
        if self.refused:
            wish, refusal = self.refused[0]
            yield by_hand(block, problem, wish.path, refusal, subject)


def by_hand(
    block: Declaration, problem: str, path: AttributePath, why: Refusal, subject: str = ""
) -> Finding:
    name = format_path(path[:-1] if isinstance(path[-1], int) else path)
    return Finding(block, f"{problem} Set {name} by hand: {why}.", subject=f"{subject} by hand".strip())


def subject_of(resource: Resource) -> str:
    """One call of a registry module answers for several resources."""
    first = resource.instances[0]
    return first.declaration.address if first.modelled else ""


def grant(
    context: Context,
    wishes: Sequence[DesiredValue],
    fellows: Sequence[DesiredValue] = (),
    *,
    spreads: bool = False,
) -> Outcome:
    """`fellows` are the rule's wishes for other blocks, with which a definition may be shared.

    With `spreads`, an edit may reach instances of the block that have no wish.
    """
    wanted = {(wish.instance, wish.path): wish.data for wish in (*fellows, *wishes)}
    outcome = Outcome()
    for wish in wishes:

        def agrees(instance: Instance, path: AttributePath, wish: DesiredValue = wish) -> bool:
            return (instance, path) in wanted and wanted[instance, path] == wish.data

        try:
            statement = set_value(context, wish, agrees)
            for other in statement.others:
                if (other, wish.path) in wanted:
                    raise Refusal(f"the block also serves {describe(other)}, which needs another value")
                if not spreads:
                    raise Refusal(f"the block also serves {describe(other)}, which may not need it")
        except Refusal as refusal:
            outcome.refused.append((wish, refusal))
        else:
            outcome.edits += statement.edits
            outcome.others += statement.others
            outcome.granted.append(wish)
    return outcome


@dataclass(frozen=True, slots=True)
class Live:
    """An argument or a block that Azure has and that the plan takes away."""

    resource_type: str
    path: AttributePath
    problem: str
    # For a block: the arguments that can be written. The first is required.
    arguments: tuple[str, ...] = ()
    # Whether someone may mean the change, which makes the fix unsafe.
    may_be_meant: Callable[[Instance, AttributeChange], bool] = lambda instance, change: False

    def change(self, context: Context, instance: Instance) -> AttributeChange | None:
        change = context.evidence.drift(instance, self.path)
        return change if change and change.live and not change.planned else None

    def wish(self, instance: Instance, change: AttributeChange) -> DesiredValue:
        if not self.arguments or not isinstance(change.live, dict):
            return live_value(instance, change)
        data = {name: change.live[name] for name in self.arguments if change.live.get(name)}
        if self.arguments[0] not in data and not holds_hidden(change.live):
            raise Refusal(f"the plan shows no {self.arguments[0]}")
        return live_value(instance, replace(change, live=data))


class DeclareLive(Transform):
    """A rule that is a table of what a plan may show to be live."""

    needs_plan = True
    rows: tuple[Live, ...]

    def check(self, context: Context) -> Iterator[Finding]:
        for resource_type in dict.fromkeys(row.resource_type for row in self.rows):
            resources = list(context.resources(resource_type))
            rows = [row for row in self.rows if row.resource_type == resource_type]
            findings = [finding for row in rows for finding in self._check_row(context, row, resources)]
            yield from findings
            for resource in resources:
                if not any(finding.block is resource.block for finding in findings):
                    context.skip(resource.block, "no plan shows it")

    def _check_row(self, context: Context, row: Live, resources: list[Resource]) -> Iterator[Finding]:
        changes = {
            instance: change
            for resource in resources
            for instance in resource.instances
            if (change := row.change(context, instance))
        }
        wishes: list[DesiredValue] = []
        for instance, change in changes.items():
            try:
                wishes.append(row.wish(instance, change))
            except Refusal as refusal:
                yield by_hand(instance.block, row.problem, row.path, refusal, str(row.path[0]))
        for resource in resources:
            if own := [wish for wish in wishes if wish.instance in resource.instances]:
                meant = any(row.may_be_meant(wish.instance, changes[wish.instance]) for wish in own)
                outcome = grant(context, own, wishes)
                doubt = " If it was turned off on purpose, this undoes that." if meant else ""
                fix = outcome.fix(NOTHING_TO_APPLY + doubt, safe=not meant)
                yield from outcome.findings(resource.block, row.problem, fix, str(row.path[0]))
