from pathlib import Path

from codemod.rules import built_in_rule
from transforms.network import ingress_gateway
from transforms.network.subnet_delegation_actions import SubnetDelegationActions
from transforms.network.subnet_endpoint_check import SubnetEndpointCheck
from transforms.network.subnet_endpoint_order import SubnetEndpointOrder
from transforms.network.subnet_service_endpoints import SubnetServiceEndpoints

RULES = (
    built_in_rule(Path(__file__).with_name("assigned_zones.toml")),
    ingress_gateway.RULE,
    built_in_rule(Path(__file__).with_name("policy_dns_zone_group.toml")),
    SubnetDelegationActions(),
    SubnetEndpointCheck(),
    SubnetEndpointOrder(),
    SubnetServiceEndpoints(),
)
