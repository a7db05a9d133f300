"""Sets the desired values of one block together, and makes the findings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from codemod.edit import Edit
from codemod.plan import AttributeChange, holds_hidden
from codemod.rules.context import Context
from codemod.rules.finding import Finding, Fix, Refusal, Safety
from codemod.rules.ignores import describe
from codemod.rules.live_values import DesiredValue, live_value, set_value
from codemod.rules.rule import Transform
from codemod.syntax import AttributePath, format_path
from codemod.terraform import Declaration, Instance, Resource

NOTHING_TO_APPLY = "Nothing to apply: the code states the live value."


@dataclass(eq=False, slots=True)
class BlockEdits:
    """What comes of the desired values of one block."""

    edits: list[Edit] = field(default_factory=list)
    done: list[DesiredValue] = field(default_factory=list)
    refused: list[tuple[DesiredValue, Refusal]] = field(default_factory=list)
    # Instances that the edits reach, though they have no desired value.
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
        pending = [desired.instance for desired in self.done if changes] + self.others
        return Fix(
            tuple(dict.fromkeys(self.edits)),
            Safety.SAFE if safe and not self.others else Safety.UNSAFE,
            effect,
            pending=tuple(dict.fromkeys(pending)),
            resolves=tuple((desired.instance, desired.path) for desired in self.done),
            expected=expected,
        )

    def findings(self, block: Declaration, problem: str, fix: Fix, subject: str = "") -> Iterator[Finding]:
        if self.edits:
            yield Finding(block, problem, fix, subject=subject)
        if self.refused:
            desired, refusal = self.refused[0]
            yield by_hand(block, problem, desired.path, refusal, subject)


def by_hand(
    block: Declaration, problem: str, path: AttributePath, why: Refusal, subject: str = ""
) -> Finding:
    name = format_path(path[:-1] if isinstance(path[-1], int) else path)
    return Finding(block, f"{problem} Set {name} by hand: {why}.", subject=f"{subject} by hand".strip())


def subject_of(resource: Resource) -> str:
    """One call of a registry module answers for several resources."""
    first = resource.instances[0]
    return first.declaration.address if first.modelled else ""


def set_values(
    context: Context,
    desired_values: Sequence[DesiredValue],
    fellows: Sequence[DesiredValue] = (),
    *,
    spreads: bool = False,
) -> BlockEdits:
    """`fellows` are the rule's desired values in other blocks, with which a definition may be shared.

    With `spreads`, an edit may reach instances of the block that have no desired value.
    """
    wanted = {(desired.instance, desired.path): desired.data for desired in (*fellows, *desired_values)}
    outcome = BlockEdits()
    for desired in desired_values:

        def agrees(instance: Instance, path: AttributePath, desired: DesiredValue = desired) -> bool:
            return (instance, path) in wanted and wanted[instance, path] == desired.data

        try:
            result = set_value(context, desired, agrees)
            for other in result.others:
                if (other, desired.path) in wanted:
                    raise Refusal(f"the block also serves {describe(other)}, which needs another value")
                if not spreads:
                    raise Refusal(f"the block also serves {describe(other)}, which may not need it")
        except Refusal as refusal:
            outcome.refused.append((desired, refusal))
        else:
            outcome.edits += result.edits
            outcome.others += result.others
            outcome.done.append(desired)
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

    def desired(self, instance: Instance, change: AttributeChange) -> DesiredValue:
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
        desired_values: list[DesiredValue] = []
        for instance, change in changes.items():
            try:
                desired_values.append(row.desired(instance, change))
            except Refusal as refusal:
                yield by_hand(instance.block, row.problem, row.path, refusal, str(row.path[0]))
        for resource in resources:
            if own := [desired for desired in desired_values if desired.instance in resource.instances]:
                meant = any(row.may_be_meant(desired.instance, changes[desired.instance]) for desired in own)
                outcome = set_values(context, own, desired_values)
                doubt = " If it was turned off on purpose, this undoes that." if meant else ""
                fix = outcome.fix(NOTHING_TO_APPLY + doubt, safe=not meant)
                yield from outcome.findings(resource.block, row.problem, fix, str(row.path[0]))
