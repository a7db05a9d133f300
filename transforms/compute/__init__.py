from pathlib import Path

from codemod import load_rule
from transforms.compute.os_disk_storage_type import OsDiskStorageType

RULES = (load_rule(Path(__file__).with_name("autoscaled_instances.toml")), OsDiskStorageType())
