"""A value is unknown only because a data source waits."""

from functools import partial

from codemod import Action, Context, Edit, Fix, Hidden, Instance, Refusal, Replace, Safety, Unknown, syntax
from codemod.rules import Diagnosis, Symptom, constant_step
from transforms.causes.access import leaves
from transforms.causes.memo import per_context

# The attribute with the name of a group, and the one with its id.
_MADE_GROUPS = {
    "node_resource_group": "node_resource_group_id",
    "managed_resource_group_name": "managed_resource_group_id",
}
_ADVICE = "Apply the change that it waits for first, with -target, or pass in a value that is known"


def diagnose(context: Context, symptom: Symptom) -> Diagnosis | None:
    planned = list(leaves(symptom.change.planned))
    # Plan text shows an unknown secret only as sensitive.
    if Hidden.UNKNOWN not in planned and Hidden.SENSITIVE not in planned:
        return None
    waiting = _deferred(context)[symptom.plan.name]
    value = symptom.configured
    parts = (part.data for part in value.parts()) if symptom.in_sight else ()
    reads = [
        (result.instance, str(result.path[0]))
        for result in parts
        if isinstance(result, Unknown) and result.instance and result.instance.is_data and result.path
        if result.instance.address in waiting or (Hidden.UNKNOWN in planned and not symptom.plan.complete)
    ]
    if reads:
        why = f"It is unknown only because {reads[0][0].declaration.address} is not read until apply."
        return Diagnosis(why, partial(_cure, list(dict.fromkeys(reads))), _ADVICE, expected=True)
    is_hidden = not symptom.in_sight or symptom.instance.partial
    if is_hidden and Hidden.UNKNOWN in planned and symptom.resource.address.modules in waiting.values():
        return Diagnosis("It may be unknown because a data source of its module waits.", advice=_ADVICE)
    return None


@per_context
def _deferred(context: Context) -> dict[str, dict[str, object]]:
    """For each plan, the data sources that it reads during apply, each with its module."""
    return {
        plan.name: {
            str(each.address): each.address.modules for each in plan.resources if each.action is Action.READ
        }
        for plan in context.evidence.plans
    }


def _cure(reads: list[tuple[Instance, str]], context: Context) -> Fix:
    edits = [edit for data, attribute in reads for edit in _refer_directly(context, data, attribute)]
    effect = (
        "The fix reads the value from the managed resource, so it stays known. The change that set it off "
        "stays."
    )
    return Fix(tuple(edits), Safety.SAFE, effect)


def _refer_directly(context: Context, data: Instance, attribute: str) -> list[Edit]:
    """Edits every use of the attribute in the module."""
    if not data.editable or data.declaration.repetition:
        raise Refusal("the data source has a count or a for_each, or lies in a module that cannot be edited")
    sources = [_source(each, attribute) for each in context.workspace.siblings(data)]
    managed, output = sources[0]
    address = managed.local_address
    if any((each.local_address, name) != (address, output) or not each.certain for each, name in sources):
        raise Refusal("it looks up another resource in some root configurations")
    module = data.scope.module
    # What uses the data source then comes after the resource already, so no cycle can arise.
    references = module.references(managed.declaration.address).get(data.declaration, ())
    if all(each.prefix == "data" for each in references):
        raise Refusal(f"it does not wait for {address} itself")
    edits: list[Edit] = [
        Replace(reference.site.at(reference.node), address)
        if output == attribute
        else Replace(reference.site.at(reference.parent.node), f"{address}.{output}")
        for references in module.references(".".join(data.declaration.labels)).values()
        for reference in references
        if reference.prefix == "data" and reference.parent and isinstance(reference.node, syntax.Expression)
        if isinstance(reference.parent.node, syntax.Expression)
        if constant_step(reference.parent.node) == attribute
    ]
    if not edits:
        raise Refusal("the data source is passed on as a whole")
    return edits


def _source(data: Instance, attribute: str) -> tuple[Instance, str]:
    """The managed resource that has the looked-up value, and its name there."""
    if attribute == "id" and (maker := _maker(data)):
        return maker
    twin, knowledge = _twin(data), data.scope.workspace.knowledge
    ours, theirs = (knowledge.member(each.schema_type, (attribute,)) for each in (data, twin))
    if attribute != "id" and not (ours and theirs and ours.type and ours.type == theirs.type):
        raise Refusal(f"{twin.local_address} may have no {attribute} of the same type")
    is_own = theirs is None or theirs.computed or theirs.required
    if not is_own or (twin.has(attribute) and twin.ignores((attribute,))):
        raise Refusal(f"its {attribute} may differ from the resource's")
    return twin, attribute


def _maker(data: Instance) -> tuple[Instance, str] | None:
    """The resource for which Azure makes this resource group, if it exports the group's id."""
    for name, output in _MADE_GROUPS.items() if data.type == "azurerm_resource_group" else ():
        maker = data["name"].target(attribute=name)
        if maker and maker.scope is data.scope and not maker.is_data and _provider(maker) == _provider(data):
            schema = data.scope.workspace.knowledge.schema_of(maker.type)
            if schema and schema.member(maker.type, (output,), maker.provider):
                return maker, output
    return None


def _twin(data: Instance) -> Instance:
    """The resource of its module that has every argument of the lookup."""
    scope = data.scope
    arguments = [name for name in data.attribute_names() if name not in ("depends_on", "provider")]
    found = [
        each
        for block in scope.module.of_type("resource", data.type)
        for each in scope.instances(block)
        if arguments and _provider(each) == _provider(data) and all(_agree(data, each, n) for n in arguments)
    ]
    if len(found) != 1:
        raise Refusal(f"no {data.type} of its module is known to be the one that it looks up")
    return found[0]


def _provider(instance: Instance) -> str | None:
    site = instance.expression("provider")
    return site.text if site else None


def _agree(data: Instance, managed: Instance, name: str) -> bool:
    ours, theirs = data.expression(name), managed.expression(name)
    if data[name].target(attribute=name) is managed:
        return True
    if data[name].string is not None and not data[name].is_open and not managed[name].is_open:
        return data[name].string == managed[name].string
    return bool(ours and theirs and ours.text == theirs.text and not managed.declaration.repetition)
