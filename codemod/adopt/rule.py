"""Adoption as a rule, so that its fixes pass the same checks as any other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from codemod.adopt.agreement import Agreement
from codemod.adopt.consent import refusals
from codemod.adopt.drift import Drift
from codemod.adopt.ignoring import ignore_change
from codemod.adopt.selection import Selector, is_selected
from codemod.adopt.stating import state
from codemod.engine import Context, Documentation, Finding, Fix, Origin, Transform
from codemod.engine.plans.origins import origin
from codemod.engine.plans.planned import is_asked, is_incidental, real_changes
from codemod.plan import Hidden, looks_secret
from codemod.rules.evidence.mapping import locate
from codemod.rules.refusal import Refusal
from codemod.syntax import AttributePath, format_path


def subject(plan: str, address: str, path: AttributePath) -> str:
    """Ties a finding to a planned change."""
    text = f"{plan}: {address}: {format_path(path)}"
    return sha256(text.encode(errors="replace")).hexdigest() if looks_secret(text) else text


@dataclass
class Adoption(Transform):
    only: Sequence[Selector] = ()
    ignore_changes: bool = False
    # For --only-drift: the origin of each change, by its subject.
    origins: Mapping[str, Origin] | None = None

    name = "adopt"
    needs_plan = True
    doc = Documentation(
        summary="Puts the live values of a plan into the code.",
        cause="Something was changed outside Terraform, and the change is to stay.",
        edit="Writes the live value where the value is defined, or ignores the change.",
        effect="The next plan no longer has the change.",
        example='-  sku = "Basic"\n+  sku = "Standard"',
        link="https://github.com/hashicorp/terraform/issues/33366",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        drifts = list(self._drifts(context))
        origins = [self._origin(context, drift) for drift in drifts]
        reasons = refusals(
            drifts, origins, self.only, context.history.revision, only_drift=self.origins is not None
        )
        taken = [drift for drift, reason in zip(drifts, reasons, strict=True) if not reason]
        context.chosen.update((drift.instance, drift.change.path) for drift in taken)
        agreement = Agreement(context.evidence, taken)
        for drift, reason in zip(drifts, reasons, strict=True):
            if is_asked(drift.instance, drift.resource, drift.change):
                yield self._finding(context, agreement, drift, reason)

    def _origin(self, context: Context, drift: Drift) -> Origin:
        if self.origins is None:
            return origin(context.history, [drift.instance], drift.resource, drift.change)
        key = subject(drift.plan.name, str(drift.resource.address), drift.change.path)
        return self.origins.get(key, Origin.UNDECIDED)

    def _drifts(self, context: Context) -> Iterator[Drift]:
        for plan in context.evidence.plans:
            for scope in context.evidence.bound[plan.name]:
                for resource in plan.resources:
                    if resource.changes and (instance := locate(scope, resource)):
                        for change in real_changes(resource, context.workspace.knowledge, instance):
                            if is_selected(self.only, resource.address, change.path):
                                yield Drift(plan, resource, instance, change)

    def _finding(self, context: Context, agreement: Agreement, drift: Drift, reason: str | None) -> Finding:
        instance, path = drift.instance, drift.change.path
        message = f"The plan changes {format_path(path)}."
        fix: Fix | None = None
        try:
            self._require_drift(drift)
            if reason:
                raise Refusal(reason)
            fix = ignore_change(drift) if self.ignore_changes else state(context, agreement, drift)
            fix = replace(fix, resolves=((instance, path),))
        except Refusal as refusal:
            message += f" Not fixed, because {refusal}."
        address = str(drift.resource.address)
        return Finding(instance.block, message, fix, subject=subject(drift.plan.name, address, path))

    def _require_drift(self, drift: Drift) -> None:
        change = drift.change
        if change.planned is Hidden.UNKNOWN:
            raise Refusal("its planned value is unknown until apply")
        if change.path[0] == "timeouts":
            raise Refusal("timeouts are Terraform's own, and have no live value")
        if change.is_noise and not (self.ignore_changes and change.forces_replacement):
            raise Refusal("both values only say that it is not set")
        if is_incidental(drift.instance, drift.resource, change):
            raise Refusal("the code does not set it, so the replacement may be all that resets it")
