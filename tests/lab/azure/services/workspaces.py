"""Log Analytics workspaces, as far as others look them up."""

from tests.lab.azure.service import Service

service = Service()

WORKSPACES = "Microsoft.OperationalInsights/workspaces"


@service.route("POST", f"/{WORKSPACES}/[^/]+/sharedKeys")
def shared_keys(request):
    return {"primarySharedKey": "made-up"}


@service.route("GET", f"(/subscriptions/[^/]+)/providers/{WORKSPACES}")
def in_subscription(request, subscription):
    return {"value": [body for body in request.store.under(subscription) if body["type"] == WORKSPACES]}
