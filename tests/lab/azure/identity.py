"""Cloud discovery and sign-in, for made-up credentials. Every endpoint is the fake itself."""

import base64
import json
import time

from tests.lab.azure.service import Service

SUBSCRIPTION = "00000000-0000-0000-0000-000000000001"
TENANT = "00000000-0000-0000-0000-000000000002"
CLIENT = "00000000-0000-0000-0000-000000000003"
PRINCIPAL = "00000000-0000-0000-0000-000000000004"
# The one name that every provider version accepts and still looks up at the metadata host.
CLOUD = "global"

_LIFETIME = 86400


def service_at(url):
    service = Service()

    @service.route("GET", "^/metadata/endpoints")
    def discover(request):
        cloud = _cloud(url)
        return cloud if request.query.get("api-version", "") >= "2022" else [cloud]

    @service.route("POST", "/oauth2(/v2.0)?/token")
    def sign_in(request, second_version):
        token = {"access_token": _unsigned_token(), "token_type": "Bearer"}
        if second_version:
            return token | {"expires_in": _LIFETIME}
        now = int(time.time())
        times = {"expires_in": _LIFETIME, "expires_on": now + _LIFETIME, "not_before": now}
        return token | {name: str(value) for name, value in times.items()}

    @service.route("GET", "/servicePrincipals")
    def principals(request):
        return {"value": [{"objectId": PRINCIPAL, "id": PRINCIPAL, "objectType": "ServicePrincipal"}]}

    return service


def _cloud(url):
    return {
        "name": CLOUD,
        "resourceManager": f"{url}/",
        "graph": f"{url}/",
        "microsoftGraphResourceId": f"{url}/",
        "batch": f"{url}/",
        "authentication": {
            "loginEndpoint": f"{url}/",
            "audiences": [f"{url}/"],
            "tenant": "common",
            "identityProvider": "AAD",
        },
        "suffixes": {"storage": "storage.invalid", "keyVaultDns": "vault.invalid"},
    }


def _unsigned_token():
    claims = {"oid": PRINCIPAL, "tid": TENANT, "appid": CLIENT, "iat": int(time.time())}
    parts = [json.dumps(part).encode() for part in ({"alg": "none", "typ": "JWT"}, claims)]
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in [*parts, b"unsigned"])
