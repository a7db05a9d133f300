from transforms.compute.os_disk_storage_type import OsDiskStorageType

RULES = (OsDiskStorageType(),)
