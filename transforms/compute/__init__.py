from transforms.compute.autoscaled_instances import AutoscaledInstances
from transforms.compute.os_disk_storage_type import OsDiskStorageType

RULES = (AutoscaledInstances(), OsDiskStorageType())
