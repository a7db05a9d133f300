from pathlib import Path

from codemod import load_rule

RULES = (load_rule(Path(__file__).with_name("event_hubs_auto_inflate.toml")),)
