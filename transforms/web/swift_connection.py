"""What the rows of the TOML file beside this one cannot say."""

from collections.abc import Iterator
from pathlib import Path

from codemod import Instance
from codemod.rules import built_in_rule
from transforms.web.apps import APPS, SLOTS


def _slots(connection: Instance) -> Iterator[Instance]:
    """The slot form names the app by its id, and the slot by its name."""
    name, app = connection["slot_name"], connection["app_service_id"].target(*APPS)
    if slot := name.target(*SLOTS, attribute="name"):
        yield slot
    elif app and name.string:
        parent = "function_app_id" if "function" in app.type else "app_service_id"
        for resource in connection.scope.workspace.resources(f"{app.type}_slot"):
            for slot in resource.instances:
                if slot[parent].target() is app and slot["name"].string == name.string:
                    yield slot


RULE = built_in_rule(Path(__file__).with_suffix(".toml"), slots=_slots)
