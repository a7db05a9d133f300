"""Finds an instance in the applied revision, under the address that it had before any `moved` block."""

from collections.abc import Iterator

from codemod.syntax import static_path
from codemod.terraform import Declaration, Instance, Scope

# The calls that lead to a block, and the block: each its kind and labels, and its key.
Address = tuple[tuple[tuple[str, ...], str | int | None], ...]


def address_of(instance: Instance) -> Address:
    outer = address_of(instance.scope.call) if instance.scope.call else ()
    return (*outer, ((instance.declaration.kind, *instance.declaration.labels), instance.key))


def find(root: Scope, address: Address) -> Instance | None:
    scope: Scope | None = root
    found = None
    for name, key in address:
        declaration = scope.module.declaration(*name) if scope else None
        if scope is None or declaration is None:
            return None
        # Where a block is switched on with `count`, Terraform moves its one instance by itself.
        keys = (key, 0) if key is None else (key, None) if key == 0 else (key,)
        found = next(filter(None, (scope.keyed(declaration, each) for each in keys)), None)
        found = found or next((each for each in scope.instances(declaration) if each.wildcard), None)
        scope = scope.child(found) if found and name[0] == "module" else None
    return found


def same(instance: Instance, root: Scope) -> Instance | None:
    """The instance at the same address in another version. Those whose keys are unknown pair by position."""
    call = instance.scope.call and same(instance.scope.call, root)
    scope = call.scope.child(call) if call else None if instance.scope.call else root
    found = find(scope, address_of(instance)[-1:]) if scope else None
    if found and found.wildcard and instance.wildcard:
        ours, theirs = (each.scope.instances(each.declaration) for each in (instance, found))
        return dict(zip(ours, theirs, strict=False)).get(instance, found)
    return found


def earlier(instance: Instance, root: Scope) -> Instance | None:
    """`root` is its run in the applied revision."""
    waiting = [address_of(instance)]
    if found := same(instance, root):
        return found
    moves = list(_moves(instance.scope))
    for _ in moves:
        sources = (_before(address, *move) for address in waiting for move in moves)
        waiting = list(dict.fromkeys(filter(None, sources)))
        if found := next(filter(None, (find(root, address) for address in waiting)), None):
            return found
    return None


def _moves(scope: Scope) -> Iterator[tuple[Address, Address]]:
    prefix = address_of(scope.call) if scope.call else ()
    for block in scope.module.declarations("moved"):
        source, target = _written(block, "from"), _written(block, "to")
        if source and target:
            yield (*prefix, *source), (*prefix, *target)
    if scope.call:
        yield from _moves(scope.call.scope)


def _written(block: Declaration, name: str) -> Address:
    site = block.expression(name)
    steps = list((static_path(site.node) if site else None) or ())
    address: Address = ()
    while len(steps) > 1:
        first, second, *steps = steps
        has_key = bool(steps) and type(steps[0]) is not str
        key = steps.pop(0) if has_key else None
        labels = (str(first), str(second))
        address = (*address, (labels if first == "module" else ("resource", *labels), key))
    return address


def _before(address: Address, source: Address, target: Address) -> Address | None:
    last = len(target) - 1
    if len(address) <= last or address[:last] != target[:last] or address[last][0] != target[last][0]:
        return None
    key = address[last][1]
    if source[-1][1] is None and target[-1][1] is None:
        return (*source[:-1], (source[-1][0], key), *address[last + 1 :])
    return (*source, *address[last + 1 :]) if key == target[-1][1] else None
