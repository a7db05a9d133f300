"""Virtual networks."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import parent_of

service = Service()


@service.on_write("Microsoft.Network/virtualNetworks/subnets")
def write_subnet(body, previous, store):
    """Spare each scenario the network around its subnet."""
    if store.get(parent_of(body["id"])) is None:
        store.put(parent_of(body["id"]), {"location": "eastus"})
