"""What the rows of the TOML file beside this one cannot say."""

from collections.abc import Iterator
from pathlib import Path

from codemod import Instance, conditions
from codemod.rules import built_in_rule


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


RULE = built_in_rule(
    Path(__file__).with_suffix(".toml"),
    gateways_of_chart=_gateways_of_chart,
    holds_only_placeholders=conditions.satisfies(
        _holds_only_placeholders, "it has routes or certificates of its own"
    ),
)
