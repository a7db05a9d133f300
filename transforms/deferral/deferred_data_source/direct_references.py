"""Refers to a managed resource in the place of a data source that merely looks it up."""

from codemod import Edit, Instance, Refusal, Replace, syntax
from codemod.rules import constant_step, managed_twin

# On each type that can be looked up, these mean the same in the resource and in the data source.
SHARED_ATTRIBUTES = frozenset(
    {"client_id", "id", "location", "node_resource_group", "oidc_issuer_url", "principal_id", "tenant_id"}
)


def refer_directly(data: Instance, attribute: str) -> tuple[str, list[Edit]]:
    """The resource's address, and the edits of every use of this attribute in the module."""
    siblings = data.scope.workspace.siblings(data)
    twins = [managed_twin(found, found.scope) for found in siblings]
    address = twins[0].local_address
    if any(twin.scope is not found.scope for twin, found in zip(twins, siblings, strict=True)):
        raise Refusal("the resource that it looks up is managed in another module")
    if data.declaration.repetition or twins[0].declaration.repetition:
        raise Refusal("it or the resource that it looks up has a count or a for_each")
    if any(twin.local_address != address for twin in twins):
        raise Refusal("it looks up another resource in some root configurations")
    # What uses the data source then comes after the resource already, so no cycle can arise.
    module = data.scope.module
    if all(each.prefix == "data" for each in module.references(address).get(data.declaration, ())):
        raise Refusal(f"it does not wait for {address} itself")
    if attribute not in SHARED_ATTRIBUTES:
        raise Refusal(f"its {attribute} may differ from the resource's")
    edits: list[Edit] = [
        Replace(reference.site.at(reference.node), address)
        for references in module.references(".".join(data.declaration.labels)).values()
        for reference in references
        if reference.prefix == "data" and reference.parent and isinstance(reference.node, syntax.Expression)
        if constant_step(reference.parent.node) == attribute
    ]
    if not edits:
        raise Refusal("it is passed on as a whole")
    return address, edits
