from transforms.databases.flexible_server_zones import FlexibleServerZones
from transforms.databases.storage_auto_grow import StorageAutoGrow

RULES = (FlexibleServerZones(), StorageAutoGrow())
