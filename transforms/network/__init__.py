from transforms.network.ingress_gateway import IngressGateway
from transforms.network.policy_dns_zone_group import PolicyDnsZoneGroup
from transforms.network.subnet_delegation_actions import SubnetDelegationActions
from transforms.network.subnet_endpoint_check import SubnetEndpointCheck
from transforms.network.subnet_endpoint_order import SubnetEndpointOrder
from transforms.network.subnet_service_endpoints import SubnetServiceEndpoints

RULES = (
    IngressGateway(),
    PolicyDnsZoneGroup(),
    SubnetDelegationActions(),
    SubnetEndpointCheck(),
    SubnetEndpointOrder(),
    SubnetServiceEndpoints(),
)
