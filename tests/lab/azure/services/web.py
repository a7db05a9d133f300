"""Web and function apps. Their settings are child resources, some of which are read with a POST."""

import copy

from tests.lab.azure.service import NOT_FOUND, Service
from tests.lab.azure.store import fill, merge

service = Service()

SITE = "(.*/Microsoft.Web/sites/[^/]+(?:/slots/[^/]+)?)"


@service.route("POST", "/Microsoft.Web/checkNameAvailability")
def name_is_free(request):
    return {"nameAvailable": True}


@service.on_write("Microsoft.Web/sites")
@service.on_write("Microsoft.Web/sites/slots")
def write_site(body, previous, store):
    fill(body["properties"], {"defaultHostName": "site.invalid", "clientCertMode": "Required"})
    config = copy.deepcopy(body["properties"].get("siteConfig", {}))
    if (settings := config.pop("appSettings", None)) is not None:
        _section(store, body["id"], "appsettings")["properties"] = {s["name"]: s["value"] for s in settings}
    merge(_section(store, body["id"], "web")["properties"], config)


@service.route("GET POST PUT", f"{SITE}/config/([^/]+)(?:/list)?")
def settings(request, site_id, name):
    if request.store.get(site_id) is None or (name == "backup" and request.method == "POST"):
        return NOT_FOUND
    section = _section(request.store, site_id, name)
    if request.method == "PUT":
        section["properties"] = request.body.get("properties", {})
    # Empty properties would show as a `logs` block that nobody wrote.
    return {"id": section["id"]} if name == "logs" and not any(section["properties"].values()) else section


@service.route("GET", f"{SITE}/basicPublishingCredentialsPolicies/[^/]+")
def publishing_policy(request, site_id):
    return request.store.get(request.path) or {"properties": {"allow": True}}


@service.route("GET", f"{SITE}/sourcecontrols/web")
def source_control(request, site_id):
    """The provider crashes without these flags."""
    flags = dict.fromkeys(("isManualIntegration", "isMercurial", "deploymentRollbackEnabled"), False)
    return request.store.get(request.path) or {"properties": flags}


@service.route("GET PUT", f"{SITE}/networkConfig/virtualNetwork")
def swift_connection(request, site_id):
    """The connection and the app's `virtualNetworkSubnetId` are one setting."""
    site = request.store.get(site_id)["properties"]
    if request.method == "PUT":
        site["virtualNetworkSubnetId"] = request.body["properties"]["subnetResourceId"]
    subnet = {"subnetResourceId": site.get("virtualNetworkSubnetId")}
    return {"id": f"{site_id}/config/virtualNetwork", "properties": subnet}


def _section(store, site_id, name):
    section_id = f"{site_id}/config/{name}"
    if store.get(section_id) is None:
        # Its properties may be the user's own keys, so no state may be among them.
        store.put(section_id, {})["properties"].clear()
    return store.get(section_id)
