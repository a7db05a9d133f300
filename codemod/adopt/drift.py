"""One planned change of one instance, and what the provider's schema says of it."""

from dataclasses import dataclass

from codemod.plan import AttributeChange, Plan, ResourceChange
from codemod.syntax import AttributePath
from codemod.terraform import Body, Instance, Member
from codemod.terraform.eval.repetition import each_repeats


@dataclass(frozen=True, slots=True)
class Drift:
    plan: Plan
    resource: ResourceChange
    instance: Instance
    # As the plan has it, so its indexes are not yet the code's.
    change: AttributeChange

    def member(self, path: AttributePath) -> Member | None:
        instance = self.instance
        return instance.scope.workspace.knowledge.member(instance.type, path, instance.provider)

    def siblings_change(self, stem: AttributePath) -> bool:
        """Whether the plan adds or removes a block of the type at this path."""
        return any(
            change.path[:-1] == stem and isinstance(change.path[-1], int) for change in self.resource.changes
        )


def unknown_repetition(body: Body) -> str | None:
    """The block around this one, if any, that stands for an unknown number of instances."""
    instance = body.instance
    if body.parent is None:
        if instance.wildcard:
            return instance.declaration.address
        return unknown_repetition(instance.scope.call) if instance.scope.call else None
    for_each = body.dynamic_for_each
    if for_each and not body.certain:
        repeats = each_repeats(body.parent.evaluate(for_each), "each", instance.scope.budget)
        if any(repeat.wildcard for repeat in repeats):
            return f"its dynamic {body.path[-2]} block"
    return unknown_repetition(body.parent)
