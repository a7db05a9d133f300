"""Event Hubs."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import fill

service = Service()


@service.on_write("Microsoft.EventHub/namespaces")
def write_namespace(body, previous, store):
    fill(body["properties"], {"maximumThroughputUnits": 0})
    if previous is None:
        store.put(f"{body['id']}/networkRuleSets/default", {"properties": {"defaultAction": "Allow"}})


@service.on_write("Microsoft.EventHub/namespaces/eventhubs")
def write_hub(body, previous, store):
    body["properties"]["partitionIds"] = [str(each) for each in range(body["properties"]["partitionCount"])]
