"""Flexible servers. They answer a write with 202."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import fill

service = Service()


@service.on_write("Microsoft.DBforPostgreSQL/flexibleServers")
def write_postgresql(body, previous, store):
    fill(body["properties"], {"backup": {"backupRetentionDays": 7}})
    return 202


@service.on_write("Microsoft.DBforMySQL/flexibleServers")
def write_mysql(body, previous, store):
    # Azure sends no identity at all where there is none, and the provider counts on that.
    if body.get("identity", {}).get("type") in (None, "None"):
        body.pop("identity", None)
    switches = {"autoGrow": "Enabled", "autoIoScaling": "Disabled", "logOnDisk": "Disabled"}
    fill(body["properties"], {"version": "8.0.21", "storage": {"storageSizeGB": 20, "iops": 360} | switches})
    fill(body["properties"], {"network": {"publicNetworkAccess": "Enabled"}})
    return 202
