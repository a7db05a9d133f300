"""Who reads an argument back from its resource, and so would notice that it has gone."""

from collections.abc import Iterator

from codemod import Body, Consumer, Context, Value


def readers(context: Context, block: Body, name: str) -> Iterator[Consumer]:
    def is_read(value: Value) -> bool:
        return any(s.instance is block.instance and s.path == (*block.path, name) for s in value.trail)

    yield from context.workspace.flow.consumers_from(block.instance, is_read)
