"""One planned change of one instance, and what the provider's schema says of it."""

from dataclasses import dataclass

from codemod.plan import AttributeChange, Plan, ResourceChange
from codemod.syntax import AttributePath
from codemod.terraform import Instance, Member


@dataclass(frozen=True, slots=True)
class Drift:
    plan: Plan
    resource: ResourceChange
    instance: Instance
    # As the plan has it, so its indexes are not yet the code's.
    change: AttributeChange

    def member(self, path: AttributePath) -> Member | None:
        return self.instance.scope.workspace.knowledge.member(self.instance.type, path)

    def siblings_change(self, stem: AttributePath) -> bool:
        """Whether the plan adds or removes a block of the type at this path."""
        return any(
            change.path[:-1] == stem and isinstance(change.path[-1], int) for change in self.resource.changes
        )
