"""A subnet's service endpoints, in whichever spelling it has them."""

import re
from typing import NamedTuple

from codemod import AttributePath, Instance, ResolvedBlock, Site, Value, syntax, walk
from codemod.rules import Layers
from transforms.azure.azapi_forms import AzapiForm, as_azurerm, is_azapi, overlooks, overlooks_new_items

STORAGE = "Microsoft.Storage"
GLOBAL = "Microsoft.Storage.Global"
ARGUMENT = "service_endpoints"
# azurerm 5 has one block for each endpoint.
BLOCK = "service_endpoint"
HAS_BLOCKS = ">= 5.0"
# Some releases of the AVM virtual network take objects.
WITH_LOCATION = "service_endpoints_with_location"
# azapi has an object for each endpoint.
IN_BODY: AttributePath = ("body", "properties", "serviceEndpoints")
SERVICE = "service"
PATHS: tuple[AttributePath, ...] = ((ARGUMENT,), (BLOCK,), (WITH_LOCATION,), IN_BODY)


class EndpointList(NamedTuple):
    """The list to which an endpoint can be added."""

    name: str
    value: Value
    site: Site[syntax.Expression] | None

    def item(self, service: str) -> object:
        return {"service": service} if self.name == WITH_LOCATION else service


def uses_blocks(subnet: Instance) -> bool:
    if subnet.partial or is_azapi(subnet) or subnet.attribute(ARGUMENT):
        return False
    return subnet.has(BLOCK) or subnet.provider.newest_is(HAS_BLOCKS)


def spelling_is_in_doubt(subnet: Instance) -> bool:
    is_spelt = subnet.partial or is_azapi(subnet) or subnet.has(ARGUMENT) or subnet.has(BLOCK)
    return not is_spelt and subnet.provider.straddles(HAS_BLOCKS)


def endpoint_list(subnet: Instance) -> EndpointList | None:
    """None where the endpoints are blocks that no list of names generates."""
    if uses_blocks(subnet):
        for block in subnet.nested(BLOCK, disabled=True):
            site = block.dynamic_for_each
            if site and _is_iterator_value(block) and not _is_map(site, subnet.evaluate(site)):
                return EndpointList(BLOCK, subnet.evaluate(site), site)
        return None
    objects = subnet.attribute(WITH_LOCATION) and not (
        subnet.attribute(ARGUMENT) and subnet[WITH_LOCATION].is_null
    )
    name = WITH_LOCATION if objects else ARGUMENT
    return EndpointList(name, subnet[name], subnet.expression(name))


def _is_iterator_value(block: ResolvedBlock) -> bool:
    site = block.expression("service")
    return site is not None and re.fullmatch(r"(?!each\.)[\w-]+\.value", site.text) is not None


def _is_map(site: Site[syntax.Expression], value: Value) -> bool:
    is_typed_so = value.type is not None and value.type.kind in ("map", "object")
    is_built_so = isinstance(site.node, syntax.For) and site.node.key is not None
    return is_typed_so or is_built_so or any(isinstance(option.data, dict) for option in value.options())


def services(subnet: Instance) -> list[str | None]:
    """Those in the body of an azapi subnet. None for one that the files do not give."""
    return [item.entries.get(SERVICE, Value(None)).string for item in as_azurerm(subnet)[ARGUMENT].elements()]


def ignores_endpoints(subnet: Instance) -> bool:
    """Whether no plan would remove an endpoint that Azure has added."""
    body = as_azurerm(subnet)
    if isinstance(body, AzapiForm):
        return overlooks(body, ARGUMENT) or overlooks_new_items(body, ARGUMENT)
    if _overlooks_null(subnet) and subnet[ARGUMENT].is_null and subnet[WITH_LOCATION].is_null:
        return True
    return any(map(subnet.ignores, PATHS))


def is_sent_whole(subnet: Instance) -> bool:
    """Whether an update may reset a property although the plan does not show that."""
    return is_azapi(subnet) or _overlooks_null(subnet)


def _overlooks_null(subnet: Instance) -> bool:
    """A model's stand-in for a subnet of azapi has this setting of the real block."""
    return subnet.partial and subnet["ignore_null_property"].boolean is True


def _values(subnet: Instance) -> list[Value]:
    if is_azapi(subnet):
        return [as_azurerm(subnet)[ARGUMENT]]
    found = endpoint_list(subnet)
    return [*(block["service"] for block in subnet.nested(BLOCK)), *([found.value] if found else [])]


def is_known(subnet: Instance) -> bool:
    """Whether the files give every one of its endpoints."""
    values = _values(subnet)
    return all(value.known and all(item.known for item in value.elements()) for value in values)


def is_open(subnet: Instance) -> bool:
    """Whether the callers of a library have a say in its endpoint blocks."""
    sources = (Layers([site]).expression("for_each") for site in subnet.block_sites(BLOCK))
    values = [*_values(subnet), *(subnet.evaluate(site) for site in sources if site)]
    return any(value.is_open for value in values)


def has_storage(subnet: Instance) -> bool:
    """Either endpoint will do. A list that is not known counts if one of them goes into it."""
    values = _values(subnet)
    if is_known(subnet):
        items = [item for value in values for item in (value, *value.elements())]
        parts = [part for item in items for part in (item, *item.elements())]
    else:
        parts = [part for value in values for part in value.parts()]
    return any(is_storage(part.data) for part in parts)


def is_storage(service: object) -> bool:
    return isinstance(service, str) and service.lower() in (STORAGE.lower(), GLOBAL.lower())


def names(site: Site[syntax.Expression], service: str) -> bool:
    return any(isinstance(node, syntax.Template) and node.literal == service for node in walk(site.node))
