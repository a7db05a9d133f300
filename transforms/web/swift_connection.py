from collections.abc import Iterator, Sequence

from codemod import Documentation, Harm, IgnoreRule, Instance, Link, Row, symptoms
from transforms.web.apps import APPS, FLEX_APP, SLOTS

# The first releases in which these have the argument.
SINCE_3_12 = ("azurerm_linux_web_app", "azurerm_linux_web_app_slot")
SINCE_3_16 = tuple(app for app in (*APPS, *SLOTS, FLEX_APP) if app not in SINCE_3_12)
SINCE_3_23 = ("azurerm_logic_app_standard",)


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


APP_CONNECTION = Link("azurerm_app_service_virtual_network_swift_connection", "app_service_id")
SLOT_CONNECTION = Link("azurerm_app_service_slot_virtual_network_swift_connection", _slots)


def _row(types: Sequence[str], versions: str, connection: Link) -> Row:
    return Row(
        types=[each for each in types if (each in SLOTS) == (connection is SLOT_CONNECTION)],
        versions=versions,
        pointed_to_by=connection,
        ignore=["virtual_network_subnet_id"],
        only_unset=True,
        symptom=symptoms.removed,
        expected=True,
        problem="A swift connection joins this app to a subnet, and the app's own plan takes it out again.",
        effect="The app's subnet is left to the connection, whose plan still shows any change of it.",
    )


class SwiftConnection(IgnoreRule):
    name = "swift-connection"
    harm = Harm.DISRUPTS
    why_ignored = "The swift connection sets the subnet."
    doc = Documentation(
        summary="An app and its swift connection fight over the VNet integration.",
        cause="The connection sets the subnet, and the app, which leaves `virtual_network_subnet_id` out, "
        "clears it: the integration comes and goes. On azurerm 3.12 to 3.15 a Linux web app is replaced.",
        edit="Ignores `virtual_network_subnet_id` on the app or slot that a connection points to. The subnet "
        "is not moved into the app, as destroying the connection interrupts traffic.",
        effect="Nothing is hidden: the connection watches the subnet.",
        example="+  lifecycle {\n+    ignore_changes = [virtual_network_subnet_id]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/17930",
        versions="azurerm 3.12 or later for Linux web apps, 3.23 for Logic Apps, 3.16 for the others",
    )
    rows = tuple(
        _row(types, versions, connection)
        for types, versions in ((SINCE_3_12, ">= 3.12"), (SINCE_3_16, ">= 3.16"), (SINCE_3_23, ">= 3.23"))
        for connection in (APP_CONNECTION, SLOT_CONNECTION)
    )
