"""Whether something else that an edit reaches has drifted the same way."""

from collections.abc import Iterable
from contextlib import suppress

from codemod.adopt.drift import Drift, unknown_repetition
from codemod.rules.evidence.mapping import Evidence
from codemod.rules.evidence.positions import placed
from codemod.rules.refusal import Refusal
from codemod.syntax import AttributePath
from codemod.terraform import Instance


class Agreement:
    def __init__(self, evidence: Evidence, drifts: Iterable[Drift]) -> None:
        self._evidence = evidence
        self._drifts: dict[tuple[Instance, AttributePath], list[Drift]] = {}
        for drift in drifts:
            with suppress(Refusal):
                here = placed(drift.instance, drift.resource, drift.change)
                if here and not unknown_repetition(drift.instance.locate(here.path[:-1])[0]):
                    self._drifts.setdefault((drift.instance, here.path), []).append(drift)

    def agrees(self, drift: Drift, other: Instance, path: AttributePath) -> bool:
        if other.declaration.kind == "output":
            return _passes_on(other, drift.instance)
        sides = (drift.change.live, drift.change.planned)
        alike = [
            theirs
            for theirs in self._drifts.get((other, path), ())
            if (theirs.change.live, theirs.change.planned) == sides
        ]
        if other.scope.config == drift.instance.scope.config:
            return bool(alike)
        # A plan that fits several runs still comes from only one of them.
        configs = {scope.config for theirs in alike for scope in self._evidence.bound[theirs.plan.name]}
        return bool(alike) and len({theirs.plan.name for theirs in alike}) >= len(configs)


def _passes_on(output: Instance, instance: Instance) -> bool:
    """An output that reads the resource then shows what is live, as it should."""
    sources = [step.instance for part in output["value"].parts() for step in part.trail if step.instance]
    return any(source.declaration is instance.declaration for source in sources)
