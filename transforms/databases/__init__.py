from pathlib import Path

from codemod import load_rule
from transforms.databases.flexible_server_zones import FlexibleServerZones

RULES = (FlexibleServerZones(), load_rule(Path(__file__).with_name("storage_auto_grow.toml")))
