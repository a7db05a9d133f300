"""Passes a module the value that it would otherwise look up with a data source, which can be deferred."""

from collections.abc import Iterator

from codemod.edit import SetAttribute
from codemod.engine.definitions import reevaluated, trial
from codemod.engine.places import Place
from codemod.engine.refusal import Refusal
from codemod.records import record
from codemod.syntax import GetAttr
from codemod.terraform import Consumer, Instance, Role, Unknown, Value, consumers_of_result


@record
class Bypass:
    call: Instance
    edit: SetAttribute


def attribute_read(consumer: Consumer, data: Instance) -> str | None:
    """The one computed attribute of the data source that goes into the consumer."""
    results = (part.data for part in consumer.value.parts())
    paths = {found.path for found in results if isinstance(found, Unknown) and found.instance is data}
    return str(paths.pop()[0]) if len(paths) == 1 else None


def bypass(data: Instance, attribute: str) -> Bypass:
    """Give the input named like the attribute the same attribute of the resource that `data` looks up."""
    call = data.scope.call
    if call is None or data.scope.module.declaration("variable", attribute) is None:
        raise Refusal(f"the module has no {attribute} input")
    written = call.expression(attribute)
    if written is not None and written.text != "null":
        raise Refusal(f"{attribute} is passed, but is null")
    if call.modelled:
        raise Refusal("the call lies inside a registry module")
    lookups = [(other.scope.call, other) for other in data.scope.workspace.siblings(data)]
    wanted = {caller: _managed_twin(other) for caller, other in lookups if caller}
    for code in _spellings(call, wanted[call], attribute):
        if all(_reads(caller.evaluate_code(code), twin, attribute) for caller, twin in wanted.items()):
            edit = SetAttribute(call.layer_for(attribute), attribute, code)
            if not data.modelled:
                _check_local_module(call, data, edit)
            return Bypass(call, edit)
    raise Refusal(f"the {attribute} of {wanted[call].address} is not within reach of the call")


def _reads(value: Value, twin: Instance, attribute: str) -> bool:
    return value.target(attribute=attribute) is twin


def _managed_twin(data: Instance) -> Instance:
    arguments = data.scope.workspace.knowledge.lookups.get(data.type, ())
    call = data.scope.call
    if arguments and call:
        named = data[arguments[0]].target(data.type, attribute=arguments[0])
        if named and not named.is_data:
            return named
        declared = call.scope.module.of_type("resource", data.type)
        managed = [found for block in declared for found in call.scope.instances(block)]
        equal = [found for found in managed if all(_same(found[name], data[name]) for name in arguments)]
        # Through another provider configuration, the same name may mean another thing.
        if (
            len(equal) == 1
            and equal[0].certain
            and not equal[0].has("provider")
            and not call.has("providers")
        ):
            return equal[0]
    raise Refusal(f"the {data.type} that it looks up is not managed here")


def _same(left: Value, right: Value) -> bool:
    if left.known or right.known:
        return left.string is not None and left.string == right.string
    return left.data is right.data


def _spellings(call: Instance, twin: Instance, attribute: str) -> Iterator[str]:
    """Expressions that may give the twin's attribute in the call. Evaluation picks the one that does."""
    for argument in call.attribute_names():
        site = call.expression(argument)
        if site and isinstance(site.node, GetAttr) and "\n" not in site.text:
            yield f"{site.at(site.node.target).text}.{attribute}"
    if twin.scope is call.scope:
        yield f"{twin.local_address}.{attribute}".replace("[*]", "[0]")
    elif twin.scope.call and twin.scope.call.scope is call.scope and not twin.scope.call.wildcard:
        outputs = twin.scope.module.declarations("output")
        yield from (f"{twin.scope.call.local_address}.{output.name}" for output in outputs)
    yield from (f"var.{variable.name}" for variable in call.scope.module.declarations("variable"))


def _check_local_module(call: Instance, data: Instance, edit: SetAttribute) -> None:
    """A model is known to prefer its input to the lookup. The user's own module must be shown to."""
    workspace = call.scope.workspace
    looked_up = [found for found in consumers_of_result(data) if attribute_read(found, data) == edit.name]
    known = {(found.instance.declaration, found.path) for found in looked_up}
    place = Place(call.site, (edit.name,))
    for consumer in place.consumers(workspace):
        if (
            consumer.role is not Role.CONDITION
            and (consumer.instance.declaration, consumer.path) not in known
        ):
            raise Refusal(f"the module's {edit.name} input is also used by {consumer}")
    edited = trial(workspace, [edit])
    for consumer in looked_up:
        source = reevaluated(consumer, edited).target(data.type, attribute=edit.name)
        if consumer.role is not Role.OUTPUT and (source is None or source.is_data):
            raise Refusal(f"{consumer} does not use the module's {edit.name} input")
