from pathlib import Path

from codemod.rules import built_in_rule
from transforms.web import swift_connection
from transforms.web.function_app_settings import FunctionAppSettings

RULES = (
    FunctionAppSettings(),
    built_in_rule(Path(__file__).with_name("hidden_link_tags.toml")),
    built_in_rule(Path(__file__).with_name("run_from_package.toml")),
    swift_connection.RULE,
)
