"""Refers to a managed resource in the place of a data source that merely looks it up."""

from codemod import Edit, Instance, Refusal, Replace, depends_on, managed_twin, syntax, walk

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
        raise Refusal("it looks up another resource in some runs")
    # What uses the data source then comes after the resource already, so no cycle can arise.
    if address not in depends_on(data.declaration) and f"{address}." not in data.declaration.text:
        raise Refusal(f"it does not wait for {address} itself")
    if attribute not in SHARED_ATTRIBUTES:
        raise Refusal(f"its {attribute} may differ from the resource's")
    edits: list[Edit] = [
        Replace(site.at(node.target), address)
        for holder in data.scope.module.holders(".".join(data.declaration.labels))
        for site in holder.sites
        for node in walk(site.node)
        if isinstance(node, syntax.GetAttr)
        and node.name == attribute
        and site.at(node.target).text == data.local_address
    ]
    if not edits:
        raise Refusal("it is passed on as a whole")
    return address, edits
