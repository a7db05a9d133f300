from pathlib import Path

from codemod.rules import built_in_rule
from transforms.tags.volatile_timestamps import VolatileTimestamps

RULES = (built_in_rule(Path(__file__).with_name("policy_tags.toml")), VolatileTimestamps())
