"""Finds where a changed value that the files leave unknown goes into something that may fail on it."""

from collections.abc import Callable

from codemod.syntax import Call, Expression, Index, Node, Site
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import Value

# These fail on some values of the right type.
_PARTIAL = frozenset(
    {"cidrhost", "cidrsubnet", "cidrsubnets", "index", "jsondecode", "one", "parseint", "regex", "slice"}
    | {"tobool", "tonumber", "yamldecode", "zipmap"}
)


def may_newly_fail(
    site: Site[Node], before: Scope, after: Scope, same: Callable[[Value, Value], bool]
) -> bool:
    """For an expression whose own text the edit leaves alone."""

    def is_unsettled(node: Expression) -> bool:
        old, new = (scope.evaluate(site.at(node)) for scope in (before, after))
        return not new.known and not same(old, new)

    waiting = [site.node]
    for node in waiting:
        name = node.name.removeprefix("core::") if isinstance(node, Call) else None
        if isinstance(node, Index):
            if is_unsettled(node.key) or (isinstance(node.target, Call) and is_unsettled(node)):
                return True
        elif isinstance(node, Call) and name in _PARTIAL and is_unsettled(node):
            return True
        if name not in ("can", "try"):
            waiting += node.children
    return False
