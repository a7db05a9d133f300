from pathlib import Path

from codemod import load_rule
from transforms.tags.volatile_timestamps import VolatileTimestamps

RULES = (load_rule(Path(__file__).with_name("policy_tags.toml")), VolatileTimestamps())
