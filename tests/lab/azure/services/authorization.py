"""Role assignments. Azure returns a role's id under the subscription of the assignment."""

from tests.lab.azure.service import Service

service = Service()

READER = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
DEFINITIONS = "/providers/Microsoft.Authorization/roleDefinitions"


@service.on_write("Microsoft.Authorization/roleAssignments")
def write_assignment(body, previous, store):
    scope = body["id"].rpartition("/providers/")[0]
    subscription = "/".join(scope.split("/")[:3])
    role = body["properties"]["roleDefinitionId"].rpartition("/")[2]
    body["properties"] |= {"scope": scope, "roleDefinitionId": f"{subscription}{DEFINITIONS}/{role}"}
    return 201


@service.route("GET", f"{DEFINITIONS}/{READER}")
def reader(request):
    return {"id": request.path, "name": READER, "properties": {"roleName": "Reader"}}
