from pathlib import Path

from codemod.rules import built_in_rule
from transforms.databases.flexible_server_zones import FlexibleServerZones

RULES = (FlexibleServerZones(), built_in_rule(Path(__file__).with_name("storage_auto_grow.toml")))
