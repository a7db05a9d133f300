from transforms.network.subnet_endpoint_check import SubnetEndpointCheck
from transforms.network.subnet_service_endpoints import SubnetServiceEndpoints

RULES = (SubnetEndpointCheck(), SubnetServiceEndpoints())
