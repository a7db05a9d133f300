from pathlib import Path

from codemod import load_rule
from transforms.web import swift_connection
from transforms.web.function_app_settings import FunctionAppSettings

RULES = (
    FunctionAppSettings(),
    load_rule(Path(__file__).with_name("hidden_link_tags.toml")),
    load_rule(Path(__file__).with_name("run_from_package.toml")),
    swift_connection.RULE,
)
