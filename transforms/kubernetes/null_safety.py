"""Whether a variable that is `false` can become null without breaking any of its other uses."""

from collections.abc import Container, Iterator

from codemod import AttributePath, Module, Refusal, Site, Value, Workspace, in_model, syntax, walk

Expression = Site[syntax.Expression]


def require_null_safe(workspace: Workspace, value: Value, harmless: Container[object]) -> None:
    """Goes by the text, since a use that no run evaluates today must hold as well."""
    for step in value.trail:
        site = step.site
        holder = site and not step.silent and not in_model(site) and workspace.flow.holder(site)
        if not holder or site is None or isinstance(site.node, syntax.Block):
            continue
        path = _path(site.node)
        if path[0] == "module" or step.instance:
            raise Refusal(f"it passes through {step.label}")
        variable = holder.module.declaration("variable", str(path[1])) if path[0] == "var" else None
        nullable = variable and variable.expression("nullable")
        if nullable and nullable.text == "false" and len(path) == 2 and not _selects_from(value, site):
            raise Refusal(f"var.{path[1]} is not nullable")
        for use in _uses(holder.module, path):
            if use not in harmless:
                raise Refusal(f"null could break the use of {use.text} at {use.path.name}:{use.line}")


def _selects_from(value: Value, site: object) -> bool:
    """Whether an earlier hop takes an attribute out of what this one passes on."""
    for step in value.trail:
        if step.site == site:
            return False
        if step.site and not isinstance(step.site.node, syntax.Block) and len(_path(step.site.node)) > 2:
            return True
    return False


def _path(node: syntax.Node) -> AttributePath:
    """The leading steps of a reference that are written out."""
    steps: list[str | int] = []
    while isinstance(node, syntax.GetAttr | syntax.Index):
        if isinstance(node, syntax.GetAttr):
            steps.append(node.name)
        elif isinstance(node.key, syntax.Template) and node.key.literal is not None:
            steps.append(node.key.literal)
        else:
            steps.clear()
        node = node.target
    return (node.name, *reversed(steps)) if isinstance(node, syntax.Variable) else ()


def _uses(module: Module, path: AttributePath) -> Iterator[Expression]:
    for holder in module.holders(f"{path[0]}.{path[1]}"):
        for block in holder.sites:
            passed: set[syntax.Node] = set()
            for node in walk(block.node):
                passed.update(_null_safe_operands(node))
                if isinstance(node, syntax.GetAttr | syntax.Index):
                    found = _path(node)
                    shared = min(len(found), len(path))
                    if node not in passed and shared > 1 and found[:shared] == path[:shared]:
                        yield block.at(node)
                    passed.add(node.target)


def _null_safe_operands(node: syntax.Node) -> tuple[syntax.Expression, ...]:
    """The operands for which null gives what false does: `x == true` and `coalesce(x, false)`."""
    if isinstance(node, syntax.Binary) and node.operator in ("==", "!="):
        operands = (node.left, node.right)
        return operands if any(_is(operand, True) for operand in operands) else ()
    if isinstance(node, syntax.Call) and node.name == "coalesce" and len(node.arguments) == 2:
        return node.arguments if _is(node.arguments[1], False) else ()
    return ()


def _is(node: syntax.Expression, wanted: bool) -> bool:
    return isinstance(node, syntax.Literal) and node.value is wanted
