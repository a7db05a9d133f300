"""Functions on IP networks."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network

from .primitives import FunctionError, Functions, Unsupported, exact, to_int, to_string

Network = IPv4Network | IPv6Network


def _network(value: object) -> Network:
    text = to_string(value)
    if not re.fullmatch("[0-9a-fA-F:.]+/[0-9]+", text):
        raise FunctionError("a prefix in CIDR notation is required")
    try:
        network = ip_network(text, strict=False)
    except ValueError:
        if re.search(r"\b0[0-9]", text):
            raise Unsupported("the address has leading zeros") from None
        raise FunctionError("a prefix in CIDR notation is required") from None
    if network.version == 6 and int(network.network_address) < 2**48:
        raise Unsupported("the network may hold IPv4 addresses")
    return network


def _whole(value: object) -> int:
    number = exact(value)
    if number.denominator != 1:
        raise FunctionError("a whole number is required")
    return number.numerator


def _subnet_size(network: Network, bits: int) -> int:
    if network.prefixlen + bits > network.max_prefixlen:
        raise FunctionError("the prefix cannot be extended so far")
    return network.num_addresses >> bits


def cidrhost(prefix: object, host: object) -> str:
    network, number = _network(prefix), _whole(host)
    if not -network.num_addresses <= number < network.num_addresses:
        raise FunctionError("the network has no such host")
    return str(network[number])


def cidrnetmask(prefix: object) -> str:
    network = _network(prefix)
    if network.version != 4:
        raise FunctionError("only IPv4 networks have a mask")
    return str(network.netmask)


def cidrsubnet(prefix: object, new_bits: object, subnet: object) -> str:
    network, bits, number = _network(prefix), to_int(new_bits), _whole(subnet)
    if not 0 <= bits <= 32 or number < 0:
        raise Unsupported("the number of bits or of the subnet is unusual")
    size = _subnet_size(network, bits)
    if number >= 2**bits:
        raise FunctionError("the network has no such subnet")
    return f"{network[number * size]}/{network.prefixlen + bits}"


def cidrsubnets(prefix: object, *new_bits: object) -> list[str]:
    network, subnets, offset = _network(prefix), [], 0
    if network.prefixlen == 0 or int(network.network_address) == 0:
        raise Unsupported("the network starts at the first address")
    for bits in map(to_int, new_bits):
        if bits > 32:
            raise Unsupported("the number of bits is unusual")
        if bits < 1:
            raise FunctionError("each prefix must grow by at least one bit")
        size = _subnet_size(network, bits)
        offset += -offset % size
        if offset + size > network.num_addresses:
            raise FunctionError("the network is full")
        subnets.append(f"{network[offset]}/{network.prefixlen + bits}")
        offset += size
    return subnets


FUNCTIONS: Functions = {
    "cidrhost": cidrhost,
    "cidrnetmask": cidrnetmask,
    "cidrsubnet": cidrsubnet,
    "cidrsubnets": cidrsubnets,
}
