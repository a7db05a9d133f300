"""Event Hubs."""

from tests.lab.azure.service import Service

service = Service()


@service.on_write("Microsoft.EventHub/namespaces")
def write_namespace(body, previous, store):
    if previous is None:
        store.put(f"{body['id']}/networkRuleSets/default", {"properties": {"defaultAction": "Allow"}})
