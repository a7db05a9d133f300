"""Conditions that confine an edit to the subnets that need it, whatever a caller passes."""

import re
from typing import NamedTuple

from codemod import Context, Instance, Refusal, ResolvedBlock, Site, Value, operand, syntax, to_hcl, walk
from codemod.rules import Layers, constant_step
from transforms.azure.azapi_forms import as_azurerm, is_azapi
from transforms.network.subnet_users import DRIVER, POSTGRESQL

_PLAIN_NAME = r"(?:var|local)\.[\w-]+"
_ELEMENT = "profile"


class _DriverSwitch(NamedTuple):
    """Something that must be true for the blob driver to run."""

    value: Value
    # As it would be written in the cluster's module.
    code: str
    # The code always gives true or false.
    is_condition: bool = True
    # The code may fail where an earlier switch is off.
    is_guarded: bool = False


def is_optional(user: Instance, body: ResolvedBlock) -> bool:
    """Whether the callers of a library can have this block without the driver."""
    return any(switch.value.is_open for switch in _switches(user, body))


def driver_condition(context: Context, user: Instance, body: ResolvedBlock) -> str | None:
    """The driver's switches as a condition that can be written in another block, if there is one."""
    tests = []
    for own in _switches(user, body):
        switch = own if own.code and user.scope is body.instance.scope else _seen_from(body, own)
        if switch is None and own.value.boolean and not own.value.is_open:
            continue
        if switch is None or not _is_portable(switch.code):
            return None
        if context.definitions.makes_a_cycle(switch.code, body.instance):
            return None
        tests.append(_test(switch, body))
    return " && ".join(dict.fromkeys(tests)) or None


def _switches(user: Instance, body: ResolvedBlock) -> list[_DriverSwitch]:
    profile = None if user.type == POSTGRESQL else as_azurerm(user).first("storage_profile")
    if profile is None:
        return []
    exists = None if _repeat_alike(user, body.instance) else _existence(user)
    found = [exists] if exists else []
    argument = profile.expression(DRIVER)
    if profile.generator and (for_each := profile.dynamic_for_each):
        iterator = Layers([profile.generator]).expression("iterator")
        element = f"{iterator.text if iterator else 'storage_profile'}.value"
        if argument and element in argument.text:
            test = f"{operand(argument.text.replace(element, _ELEMENT))} == true"
            code = f"anytrue([for {_ELEMENT} in {operand(for_each.text)} : {test}])"
            return [*found, _DriverSwitch(profile[DRIVER], code, is_guarded=bool(found))]
        filled = _DriverSwitch(
            user.evaluate(for_each), f"length({for_each.text}) > 0", is_guarded=bool(found)
        )
        found.append(_condition_of(user, for_each) or filled)
    if is_azapi(user) and not argument:
        # The body is built elsewhere, so the switch has no code of its own here.
        found.append(_DriverSwitch(profile[DRIVER], "", is_condition=False))
    if argument and not isinstance(argument.node, syntax.Literal):
        found.append(
            _DriverSwitch(profile[DRIVER], argument.text, is_condition=False, is_guarded=bool(found))
        )
    return found


def _existence(user: Instance) -> _DriverSwitch | None:
    if enabled := user.declaration.enabled:
        return _DriverSwitch(user.evaluate(enabled), enabled.text)
    count = user.expression("count")
    return _condition_of(user, count) if count else None


def _condition_of(user: Instance, repetition: Site[syntax.Expression]) -> _DriverSwitch | None:
    """The `x` of `x ? 1 : 0`, or of `x ? [1] : []`."""
    node = repetition.node
    if not isinstance(node, syntax.Conditional):
        return None
    otherwise, condition = user.evaluate(repetition.at(node.when_false)), repetition.at(node.condition)
    is_none = otherwise.is_empty or otherwise.number == 0
    return _DriverSwitch(user.evaluate(condition), condition.text) if is_none else None


def _seen_from(body: ResolvedBlock, switch: _DriverSwitch) -> _DriverSwitch | None:
    """The reference through which another module passes the switch on."""
    documents = body.instance.scope.module.documents
    hops = (step for step in switch.value.trail if not step.silent)
    label = next((step.label for step in hops if step.site and step.site.document in documents), None)
    return _DriverSwitch(switch.value, label, is_condition=False, is_guarded=True) if label else None


def _test(switch: _DriverSwitch, body: ResolvedBlock) -> str:
    # Terraform evaluates both sides of `&&`, so a test to the left protects nothing.
    if switch.is_guarded and not re.fullmatch(_PLAIN_NAME, switch.code):
        return f"try({switch.code}, false){'' if switch.is_condition else ' == true'}"
    siblings = body.instance.scope.workspace.siblings(body.instance)
    values = (sibling.evaluate_code(switch.code) for sibling in siblings)
    never_null = switch.is_condition or all(v.boolean is not None and not v.is_open for v in values)
    return operand(switch.code) if never_null else f"{operand(switch.code)} == true"


def _is_portable(code: str) -> bool:
    """Whether an expression means the same in any block of its module."""
    return "\n" not in code and all(
        node.name in ("var", "local", _ELEMENT)
        for node in walk(syntax.parse_expression(code))
        if isinstance(node, syntax.Variable)
    )


def _repeat_alike(one: Instance, other: Instance) -> bool:
    sites = (one.block.repetition, other.block.repetition)
    texts = {site and site.text for site in sites}
    return one.owner.scope is other.owner.scope and len(texts) == 1


def may_multiply(subnet: Instance, user: Instance) -> bool:
    """Whether the callers of a library can make the block yield subnets that nothing here uses."""
    repetition = subnet.scope.repetition(subnet.declaration)
    if subnet.partial or repetition is None or not repetition.is_open or _repeat_alike(user, subnet):
        return False
    if subnet.declaration.enabled:
        return False
    count = subnet.expression("count")
    node = count.node if count else None
    arms = (node.when_true, node.when_false) if isinstance(node, syntax.Conditional) else (node,)
    return not all(isinstance(arm, syntax.Literal) for arm in arms)


def key_condition(subnets: list[Instance], user: Instance) -> str | None:
    """Picks these instances of one block. Where callers choose the instances, the code must name each."""
    keys = list(dict.fromkeys(subnet.key for subnet in subnets))
    if not keys or None in keys:
        return None
    first, spelt = subnets[0], [to_hcl(key) for key in keys]
    named = _named_keys(first).issuperset(map(str, keys))
    if may_multiply(first, user) and not named:
        raise Refusal("callers choose the instances of its block, and which of them the cluster uses")
    if first.scope.config.library and not named:
        return None
    own = "count.index" if first.attribute("count") else "each.key"
    return f"{own} == {spelt[0]}" if len(keys) == 1 else f"contains([{', '.join(spelt)}], {own})"


def _named_keys(subnet: Instance) -> set[str | None]:
    """The instances of its block that the module picks by a constant."""
    found = subnet.scope.module.references(subnet.declaration.address).values()
    picks = (
        each.parent.site for references in found for each in references if each.parent and not each.prefix
    )
    return set(map(_key, picks))


def _key(pick: Site[syntax.Node]) -> str | None:
    node = pick.node
    if isinstance(node, syntax.Index) and isinstance(node.key, syntax.Literal):
        return pick.at(node.key).text
    return constant_step(node)
