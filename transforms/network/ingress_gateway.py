from collections.abc import Iterator, Sequence

from codemod import Documentation, Harm, IgnoreRule, Instance, Key, Link, Row, conditions
from transforms.kubernetes.clusters import CLUSTER

GATEWAY = "azurerm_application_gateway"
MANAGED_TAG = "managed-by-k8s-ingress"
# They refer to one another, so they are ignored together.
REWRITTEN = (
    "backend_address_pool",
    "backend_http_settings",
    "frontend_port",
    "http_listener",
    "probe",
    "redirect_configuration",
    "request_routing_rule",
    "rewrite_rule_set",
    "ssl_certificate",
    "url_path_map",
    'tags["ingress-for-aks-cluster-id"]',
    'tags["last-updated-by-k8s-ingress"]',
    f'tags["{MANAGED_TAG}"]',
)
OLD_ADD_ON = "addon_profile[0].ingress_application_gateway[0]"
ADD_ONS = (
    Link(CLUSTER, "ingress_application_gateway[0].gateway_id"),
    Link(CLUSTER, f"{OLD_ADD_ON}.gateway_id", [conditions.is_on(f"{OLD_ADD_ON}.enabled")]),
)
_TAGGED = conditions.is_live(("tags", Key(MANAGED_TAG)), "no plan shows the controller's tag")


def _gateways_of_chart(release: Instance) -> Iterator[Instance]:
    if "ingress-azure" not in (release["chart"].string or ""):
        return
    values = [release["values"], release["set"], *(block["value"] for block in release.nested("set"))]
    steps = (step for value in values for part in value.parts() for step in part.trail)
    yield from (step.instance for step in steps if step.instance and not step.instance.is_data)


def _holds_only_placeholders(gateway: Instance) -> bool:
    """The provider demands one route. More, or a certificate, is configuration that someone maintains."""
    routes = gateway.nested("request_routing_rule")
    has_more = any(gateway.has(name) for name in ("ssl_certificate", "rewrite_rule_set"))
    return len(routes) <= 1 and not has_more and not any(route.generator for route in routes)


def _row(link: Link | None, when: Sequence[conditions.Condition] = (), doubt: str = "") -> Row:
    return Row(
        types=[GATEWAY],
        versions=">= 2.9",
        pointed_to_by=link,
        needs_plan=link is None,
        when=when,
        ignore=REWRITTEN,
        problem="The ingress controller rewrites {paths} on this gateway. The next apply puts back what the "
        "code says, which can take the cluster's ingresses down.",
        effect="All edits of the gateway's routing and certificates will be ignored.",
        doubt=doubt,
    )


PLACEHOLDERS = conditions.satisfies(_holds_only_placeholders, "it has routes or certificates of its own")
MAY_BE_SHARED = (
    "a controller that is not the cluster's add-on may share the gateway with routes from the code"
)


class IngressGateway(IgnoreRule):
    name = "ingress-gateway"
    harm = Harm.DISRUPTS
    # Gateways are far rarer than the clusters and releases that may point to them.
    keywords = (GATEWAY,)
    why_ignored = "AKS's ingress controller writes these."
    doc = Documentation(
        summary="An apply wipes the routes that AKS's ingress controller wrote to an Application Gateway.",
        cause="The Application Gateway Ingress Controller replaces the gateway's pools, listeners, rules and "
        "probes with the cluster's. Terraform puts the placeholders back.",
        edit="Ignores those blocks together, and the controller's three tags. Safe where a cluster's add-on "
        "points to a gateway that holds only placeholders. Unsafe where the gateway has several routes, "
        "certificates or rewrites of its own, and where only a Helm release or a plan shows the controller.",
        effect="Edits of routing and certificates in the code plan nothing.",
        example="+  lifecycle {\n+    ignore_changes = [\n+      backend_address_pool,\n"
        "+      backend_http_settings,\n+      # and so on\n+    ]\n+  }",
        link="https://github.com/Azure/application-gateway-kubernetes-ingress/issues/1596",
        versions="azurerm 2.9 or later",
    )
    rows = (
        *(_row(add_on, [PLACEHOLDERS]) for add_on in ADD_ONS),
        *(_row(add_on, doubt="the code gives it routes or certificates of its own") for add_on in ADD_ONS),
        _row(Link("helm_release", _gateways_of_chart), doubt=MAY_BE_SHARED),
        _row(None, [_TAGGED], MAY_BE_SHARED),
    )
