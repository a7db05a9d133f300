"""Sets the desired values of one block together, and makes the findings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from codemod.edit import Edit
from codemod.iteration import grouped
from codemod.rules.context import Context
from codemod.rules.definitions import FEW
from codemod.rules.finding import Finding, Fix, Refusal, Safety
from codemod.rules.ignores import describe
from codemod.rules.live_values import DesiredValue, set_value
from codemod.syntax import AttributePath, format_path
from codemod.terraform import Declaration, Instance, Resource

NOTHING_TO_APPLY = "The fix puts the live value in the code. Nothing to apply."


@dataclass(eq=False, repr=False, slots=True)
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
        """`effect` opens with a sentence on the edit. `changes`: the values may not be the live ones."""
        if self.others:
            effect = (
                f"{effect.partition('. ')[0].rstrip('.')}. Unsafe, because the block is also used for "
                f"{describe(self.others[0])}, for which no plan shows this: the next apply may change it."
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
    """One call of a module that is not the user's answers for several resources."""
    return resource.instances[0].inner_address


class Fellows:
    """The values that a rule desires in all of its blocks, which may share a definition."""

    def __init__(self, desired_values: Iterable[DesiredValue]) -> None:
        self._by_instance = grouped((desired.instance, desired) for desired in desired_values)

    def of(self, *instances: Instance) -> list[DesiredValue]:
        return [desired for instance in instances for desired in self._by_instance.get(instance, ())]

    def at(self, instance: Instance, path: AttributePath) -> DesiredValue | None:
        return next((desired for desired in reversed(self.of(instance)) if desired.path == path), None)


def set_values(
    context: Context,
    desired_values: Sequence[DesiredValue],
    fellows: Fellows | None = None,
    *,
    spreads: bool = False,
) -> BlockEdits:
    """With `spreads`, an edit may reach instances of the block that have no desired value."""
    own = {(desired.instance, desired.path): desired for desired in desired_values}

    def wanted(instance: Instance, path: AttributePath) -> DesiredValue | None:
        return own.get((instance, path)) or (fellows.at(instance, path) if fellows else None)

    if len(desired_values) > FEW:
        outcome = _set_each(context, desired_values, wanted, spreads=spreads, tries=False)
        with suppress(Refusal):
            edited = context.definitions.tried(tuple(dict.fromkeys(outcome.edits)))
            if all(desired.is_met_in(edited) for desired in outcome.done):
                return outcome
    return _set_each(context, desired_values, wanted, spreads=spreads, tries=True)


def _set_each(
    context: Context,
    desired_values: Sequence[DesiredValue],
    wanted: Callable[[Instance, AttributePath], DesiredValue | None],
    *,
    spreads: bool,
    tries: bool,
) -> BlockEdits:
    outcome = BlockEdits()
    # An edit of a block's own text is worked out for the first of its instances.
    settled: dict[object, Refusal | None] = {}
    for desired in desired_values:
        body = desired.instance.locate(desired.path)[0]
        key = (body.site, desired.path, repr(desired.data))
        if key in settled:
            if earlier := settled[key]:
                outcome.refused.append((desired, earlier))
            else:
                outcome.done.append(desired)
            continue
        is_shared = False

        def agrees(instance: Instance, path: AttributePath, desired: DesiredValue = desired) -> bool:
            return (other := wanted(instance, path)) is not None and other.data == desired.data

        try:
            result = set_value(context, desired, agrees, tries=tries)
            is_shared = result.in_block and not body.generator and isinstance(desired.path[-1], str)
            for other in result.others:
                if wanted(other, desired.path):
                    raise Refusal(f"the block is also used for {describe(other)}, which needs another value")
                if not spreads:
                    raise Refusal(f"the block is also used for {describe(other)}, which may not need it")
        except Refusal as refusal:
            outcome.refused.append((desired, refusal))
            settled |= {key: refusal} if is_shared else {}
        else:
            settled |= {key: None} if is_shared else {}
            outcome.edits += result.edits
            outcome.others += result.others
            outcome.done.append(desired)
    return outcome
