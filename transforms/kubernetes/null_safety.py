"""Whether a value that is `false` can become null without breaking any of its other uses."""

from collections.abc import Container, Iterable

from codemod import Consumer, Context, Edit, Refusal, Role, Value, Workspace, syntax
from transforms.kubernetes.written_uses import hops, written_uses


def require_null_safe(workspace: Workspace, value: Value, harmless: Container[object]) -> None:
    """Goes by the text, since a use that no run evaluates today must hold as well."""
    selected_from = False
    for hop in hops(workspace, value):
        path = hop.path
        if hop.step.instance or path[0] == "module":
            raise Refusal(f"it passes through {hop.step.label}")
        variable = hop.module.declaration("variable", str(path[1])) if path[0] == "var" else None
        nullable = variable and variable.expression("nullable")
        # What an attribute is taken out of does not become null itself.
        selected_from |= len(path) > 2
        if nullable and nullable.text == "false" and not selected_from:
            raise Refusal(f"var.{path[1]} is not nullable")
        for use in written_uses(hop):
            if use.site not in harmless and not _takes_null_for_false(use.parent):
                raise Refusal(f"null could break {use}")


def require_same_outcome(context: Context, edit: Edit, consumers: Iterable[Consumer]) -> None:
    """Null may bring a default of `true` into play, or reach a use through a `for` expression."""
    edited = context.definitions.tried((edit,))
    for consumer in consumers:
        twin = edited.counterpart(consumer.instance)
        if twin is None:
            raise Refusal(f"null would change {consumer}")
        if consumer.role is Role.REPETITION or consumer.body.dormant:
            continue
        before, after = consumer.value, twin.at(consumer.path)
        is_off = before.truth is False and after.is_null
        is_same = isinstance(before.data, list | dict) or not before.known or before.data == after.data
        if (after.failed and not before.failed) or not (is_off or is_same):
            raise Refusal(f"null would change {consumer}")


def _takes_null_for_false(node: syntax.Node | None) -> bool:
    """As `x == true` and `coalesce(x, false)` do."""
    if isinstance(node, syntax.Binary) and node.operator in ("==", "!="):
        return _is(node.left, True) or _is(node.right, True)
    if isinstance(node, syntax.Call) and node.name == "coalesce" and len(node.arguments) == 2:
        return _is(node.arguments[1], False)
    return False


def _is(node: syntax.Expression, wanted: bool) -> bool:
    return isinstance(node, syntax.Literal) and node.value is wanted
