"""The resources that ask to be replaced when another one changes."""

import re

from codemod.terraform.bodies import Instance


def triggered_by(changed: Instance) -> list[Instance]:
    """Those whose `replace_triggered_by` names it, but for an attribute that an update leaves alone."""
    address, scope = changed.declaration.address, changed.scope
    reference = rf"(?<![\w-]){re.escape(address)}(?![\w-])(?!(?:\[[^\]]*\])?\.(?:id|name)\b)"
    return [
        instance
        for holder in scope.module.holders(address)
        if "replace_triggered_by" in holder.text
        for instance in scope.instances(holder)
        for lifecycle in instance.nested("lifecycle")
        if (site := lifecycle.expression("replace_triggered_by")) and re.search(reference, site.text)
    ]
