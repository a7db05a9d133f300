from transforms.compute import autoscaled_instances
from transforms.compute.os_disk_storage_type import OsDiskStorageType

RULES = (autoscaled_instances.RULE, OsDiskStorageType())
