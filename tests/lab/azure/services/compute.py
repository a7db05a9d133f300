"""Virtual machines and scale sets."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import fill, group_of

service = Service()

DEFAULT_DISK_GB = 30


@service.on_write("Microsoft.Compute/virtualMachineScaleSets")
def write_scale_set(body, previous, store):
    _drop_empty_capabilities(body)
    if profile := body["properties"].get("virtualMachineProfile"):
        fill(profile, {"storageProfile": {"osDisk": {"diskSizeGB": DEFAULT_DISK_GB}}})


@service.on_write("Microsoft.Compute/virtualMachines")
def write_machine(body, previous, store):
    _drop_empty_capabilities(body)
    disk = body["properties"]["storageProfile"]["osDisk"]
    fill(disk, {"name": f"{body['name']}-os", "diskSizeGB": DEFAULT_DISK_GB})
    managed = disk["managedDisk"]
    managed["id"] = f"{group_of(body['id'])}/providers/Microsoft.Compute/disks/{disk['name']}"
    if previous is None:
        sku = {"name": managed["storageAccountType"]}
        store.put(managed["id"], {"sku": sku, "properties": {"diskSizeGB": disk["diskSizeGB"]}})


@service.route("GET", "/virtualMachines/[^/]+/instanceView")
def instance_view(request):
    return {"statuses": [{"code": "PowerState/running"}]}


def _drop_empty_capabilities(body):
    """Echoed back, the empty object would show as a block that nobody wrote."""
    if not body["properties"].get("additionalCapabilities"):
        body["properties"].pop("additionalCapabilities", None)
