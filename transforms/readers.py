"""Who reads an argument back from its resource, and so would notice that it has changed."""

from collections.abc import Collection, Iterator

from codemod import Body, Consumer, Context, Instance, Refusal, Role, Value


def readers(context: Context, blocks: Collection[Body], name: str) -> Iterator[Consumer]:
    """`blocks` come from one block of the code."""
    if not context.workspace.mentioning(f".{name}"):
        return
    arguments = {(block.instance, (*block.path, name)) for block in blocks}
    instances = {block.instance for block in blocks}

    def is_read(value: Value) -> bool:
        return any((step.instance, step.path) in arguments for step in value.trail)

    def leads_on(value: Value) -> bool:
        """Another resource may take it whole as an argument, to be read from later."""
        return is_read(value) or (isinstance(value.data, Body) and value.data.instance in instances)

    for instance in {block.instance.scope: block.instance for block in blocks}.values():
        found = context.workspace.flow.consumers_from(instance, leads_on)
        yield from (consumer for consumer in found if any(map(is_read, consumer.value.parts())))


def require_unshared(
    context: Context, instances: Collection[Instance], name: str, alike: Collection[Instance]
) -> None:
    """Raises Refusal if the argument feeds more than outputs, and the same argument of `alike`."""
    for reader in readers(context, instances, name):
        if reader.role is not Role.OUTPUT and not (reader.instance in alike and reader.name == name):
            raise Refusal(f"it is passed on to {reader}, which would change too")
