import re
from collections.abc import Iterator
from functools import partial

from codemod import (
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    InsertAfter,
    Instance,
    Refusal,
    Safety,
    Site,
    Transform,
    new_block,
    operand,
    quote,
    syntax,
    walk,
)
from codemod.rules import describe, is_foreign
from transforms.kubernetes.clusters import AKS_MODULE, CLUSTER
from transforms.network.endpoint_conditions import driver_condition, is_optional
from transforms.network.endpoint_lists import GLOBAL, HAS_BLOCKS, STORAGE
from transforms.network.subnet_users import SUBNET, SubnetUse, blob_driver, cluster_uses

ExpressionSite = Site[syntax.Expression]

PROBLEM = (
    f"The blob driver may add {STORAGE} to a subnet that is managed elsewhere, and its owner's plan would "
    "then remove it."
)
# The module warns of its own accord from here on.
MODULE_CHECKS = ">= 11.5.0"


class SubnetEndpointCheck(Transform):
    name = "subnet-endpoint-check"
    harm = Harm.POLICY
    keywords = (CLUSTER, "blobCSIDriver")
    doc = Documentation(
        summary="A cluster with the blob driver uses a subnet that someone else owns.",
        cause=(
            "The driver may add `Microsoft.Storage` to the subnet. The owner's next apply then removes it, "
            "which can cut the cluster off from its volumes. This code cannot fix that, but it can warn."
        ),
        edit="Adds a `check` block that warns while the subnet has neither storage endpoint (unsafe). It is "
        "never a postcondition, which would block the plan. There is no fix if `required_version` rules out "
        "Terraform 1.5.",
        effect="Plans warn while the endpoint is missing. Nothing is blocked or changed.",
        example='+check "main_storage_endpoint" {\n+  assert {\n+    condition     = ...\n'
        "+    error_message = ...\n+  }\n+}",
        link="https://github.com/Azure/terraform-azurerm-aks/issues/424",
        versions="Terraform 1.5 or later",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        foreign: dict[ExpressionSite, list[SubnetUse]] = {}
        for use in cluster_uses(context):
            if use.adds and _is_foreign(use) and not _module_checks(context, use) and (site := _id_site(use)):
                foreign.setdefault(site, []).append(use)
        seen = set()
        for site, uses in foreign.items():
            use, owner = uses[0], uses[0].body.instance.owner
            subnet = use.candidates[0] if use.candidates else (use.user.block, site.text)
            if subnet in seen or _is_checked(owner, site):
                context.skip(use.user.block, "its subnet is checked already")
                continue
            seen.add(subnet)
            fix, advice = partial(_fix, context, use, site), "Ask the owner to declare it. No check is added"
            yield Finding.attempt(use.user.block, PROBLEM, fix, advice, chain=use.chain(), subject=_name(use))


def _fix(context: Context, use: SubnetUse, site: ExpressionSite) -> Fix:
    edit = InsertAfter(use.body.instance.owner.site, _check_block(context, use, site))
    return Fix(
        (edit,),
        Safety.UNSAFE,
        "The fix adds a check block, so plans will warn while the subnet lacks the endpoint. This needs "
        "Terraform 1.5.",
    )


def _is_foreign(use: SubnetUse) -> bool:
    if use.candidates:
        return all(candidate.is_data for candidate in use.candidates)
    managed = any(
        step.instance and not step.instance.is_data for part in use.value.parts() for step in part.trail
    )
    from_module = any(step.label.startswith("module.") for step in use.value.trail)
    return not managed and (use.value.known or not from_module)


def _module_checks(context: Context, use: SubnetUse) -> bool:
    release = use.user.scope.release
    model = context.workspace.calls.model(use.user.block) if release else None
    return bool(release and model and model.source == AKS_MODULE and release.must_be(MODULE_CHECKS))


def _id_site(use: SubnetUse) -> ExpressionSite | None:
    """The expression in the user's own block that gives the id."""
    if use.body.instance.editable:
        return use.body.expression(use.name)
    call = use.body.instance.owner
    written = (
        step.site for step in use.value.trail if step.site and not is_foreign(step.site) and not step.instance
    )
    for site in (*written, use.value.origin):
        if (
            site
            and not isinstance(site.node, syntax.Block)
            and call.evaluate(site.at(site.node)).data is use.value.data
        ):
            return site.at(site.node)
    return None


def _lookup(site: ExpressionSite) -> str | None:
    """The data source, if the expression is its id."""
    node = site.node
    target = site.at(node.target).text if isinstance(node, syntax.GetAttr) and node.name == "id" else ""
    return target if target.startswith(f"data.{SUBNET}.") else None


def _is_checked(owner: Instance, site: ExpressionSite) -> bool:
    subject = re.compile(re.escape(_lookup(site) or site.text) + r"(?![\w-])")
    checks = (check.text for check in owner.scope.module.declarations("check"))
    return any(STORAGE in text and subject.search(text) for text in checks)


def _name(use: SubnetUse) -> str:
    owner = use.body.instance.owner
    pool = "" if owner is use.user.owner else "_pool"
    return f"{owner.declaration.name}{pool}{'_pod' if use.name == 'pod_subnet_id' else ''}_storage_endpoint"


def _check_block(context: Context, use: SubnetUse, site: ExpressionSite) -> str:
    owner, name = use.body.instance.owner, _name(use)
    siblings = context.workspace.siblings(owner)
    used = {node.name for node in walk(site.node) if isinstance(node, syntax.Variable)}
    if not all(sibling.scope.terraform_versions.may_be(">= 1.5") for sibling in siblings):
        raise Refusal("check blocks need Terraform 1.5, which required_version rules out")
    if site.is_multiline or used & {*owner.names, *use.body.names} or not _always_exists(owner):
        raise Refusal("a check block cannot follow a count or a for_each")
    if owner.scope.module.declaration("check", name) or owner.scope.module.declaration("data", SUBNET, name):
        raise Refusal(f"the name {name} is taken")
    if unset := next((sibling for sibling in siblings if sibling.evaluate(site).is_null), None):
        raise Refusal(f"{describe(unset)} has no subnet")
    lookup = _lookup(site)
    endpoints = (
        "service_endpoint[*].service" if use.user.provider.newest_is(HAS_BLOCKS) else "service_endpoints"
    )
    subnet = lookup or f"data.{SUBNET}.{name}"
    condition = f"length(setintersection({subnet}.{endpoints}, [{quote(STORAGE)}, {quote(GLOBAL)}])) > 0"
    if is_optional(use.user, owner) or not all(map(blob_driver, context.workspace.siblings(use.user))):
        driver = driver_condition(context, use.user, owner)
        if driver is None:
            raise Refusal(
                "the driver is not always on, and the value that turns it on cannot be referred to here"
            )
        condition = f"!{operand(driver)} || {condition}"
    message = f"The blob driver needs the {STORAGE} service endpoint: ask the subnet's owner to declare it."
    assertion = new_block("assert", {"condition": condition, "error_message": quote(message)})
    return new_block(f'check "{name}"', "" if lookup else _reader(name, site.text), assertion)


def _always_exists(owner: Instance) -> bool:
    for scope in owner.scope.workspace.scopes_of(owner.scope.module):
        repetition = scope.repetition(owner.declaration)
        if repetition and (
            repetition.is_open or not repetition.known or not scope.instances(owner.declaration)
        ):
            return False
    return True


def _reader(name: str, subnet_id: str) -> str:
    parts = {"name": 10, "virtual_network_name": 8, "resource_group_name": 4}
    arguments = {argument: f'split("/", {subnet_id})[{index}]' for argument, index in parts.items()}
    return new_block(f'data "{SUBNET}" "{name}"', arguments)
