"""Whether new code in a block would make it wait for itself."""

from codemod.syntax import Expression, parse_expression
from codemod.terraform import Declaration, Instance
from codemod.terraform.config.references import names_in


def makes_a_cycle(code: str, instance: Instance) -> bool:
    """Terraform orders a local or a variable as a whole, so it waits for all that any part of it names."""
    return _waits_for(parse_expression(code), instance)


def _waits_for(expression: Expression, instance: Instance) -> bool:
    names = names_in(expression)
    variables = {name for name in names if name.startswith("var.")}
    if names > variables and names & _dependents(instance.block):
        return True
    call = instance.owner.scope.call
    if call is None:
        return False
    inputs = (call.expression(name.removeprefix("var.")) for name in variables)
    return any(_waits_for(site.node, call) for site in inputs if site)


def _dependents(block: Declaration) -> set[str]:
    """The block, and the locals and blocks of its module that may wait for it."""
    module, found, waiting = block.module, set(), [block.address]
    while waiting:
        if (name := waiting.pop()) in found:
            continue
        found.add(name)
        for holder in module.holders(name):
            if holder.kind == "locals":
                waiting += (f"local.{local}" for local in module.locals_holding(holder, name))
            else:
                waiting.append(holder.address.removeprefix("data."))
    return found
