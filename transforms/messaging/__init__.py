from pathlib import Path

from codemod.rules import built_in_rule

RULES = (built_in_rule(Path(__file__).with_name("event_hubs_auto_inflate.toml")),)
