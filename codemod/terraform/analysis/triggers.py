"""The resources that ask to be replaced when another one changes."""

from codemod.syntax import Attribute
from codemod.terraform.config.references import Reference, constant_step
from codemod.terraform.eval.instances import Instance

# An update in place leaves these alone.
_STABLE = ("id", "name")


def triggered_by(changed: Instance) -> list[Instance]:
    """Those whose `replace_triggered_by` names it, but for an attribute that an update leaves alone."""
    scope = changed.scope
    return [
        instance
        for holder, references in scope.module.references(changed.declaration.address).items()
        if any(map(_triggers, references))
        for instance in scope.instances(holder)
    ]


def _triggers(reference: Reference) -> bool:
    enclosing = [outer.node for outer in reference.ancestors()]
    is_listed = any(isinstance(node, Attribute) and node.name == "replace_triggered_by" for node in enclosing)
    return is_listed and not any(constant_step(node) in _STABLE for node in enclosing)
