"""One fake, one running provider, and an OpenTofu that can reach nothing else."""

import contextlib
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.lab.azure import identity
from tests.lab.azure.manager import ResourceManager
from tests.lab.azure.server import serve
from tests.lab.harness.network import loopback_network
from tests.lab.harness.provider import Provider
from tests.support.programs import require, require_azurerm

_SETTINGS = {
    "2": {"skip_provider_registration": True, "skip_credentials_validation": True},
    "3": {"skip_provider_registration": True, "use_cli": False, "use_oidc": False},
    "4": {"resource_provider_registrations": "none", "use_cli": False, "use_oidc": False},
}


@dataclass(frozen=True)
class Lab:
    version: str
    azure: ResourceManager
    folder: Path
    enter: tuple[str, ...]
    # The whole environment of a command: nothing of the user's is passed on.
    environment: dict[str, str]
    provider: Provider

    def tofu(self, root, *arguments, timeout=120):
        return subprocess.run(
            [*self.enter, require("tofu"), *arguments],
            cwd=root,
            env=self.environment | self.provider.attachment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    def scratch(self, name):
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.folder))

    @property
    def provider_block(self):
        settings = {"environment": identity.CLOUD, "use_msi": False} | _SETTINGS[self.version[0]]
        lines = "".join(f"  {name} = {json.dumps(value)}\n" for name, value in settings.items())
        return f'provider "azurerm" {{\n  features {{}}\n{lines}}}\n'


@contextlib.contextmanager
def open_lab(version, folder, settings=()):
    """`settings` are more variables for the environment. An empty one is unset."""
    require("tofu")
    binary = next(require_azurerm(version).rglob("terraform-provider-azurerm*"))
    authority = folder / "authority.pem"
    with loopback_network() as network, serve(network.listener, authority) as azure:
        environment = _environment(azure.url, authority, folder) | dict(settings)
        environment = {name: value for name, value in environment.items() if value}
        provider = Provider([*network.enter, binary], environment, folder / "provider.log")
        with contextlib.closing(provider):
            yield Lab(version, azure, folder, network.enter, environment, provider)


def _environment(url, authority, home):
    address = url.removeprefix("https://")
    return {
        "HOME": str(home),
        "PATH": str(home / "no-programs"),
        "CHECKPOINT_DISABLE": "1",
        # Go never proxies loopback. Any other host ends at the fake, which opens no tunnels.
        "HTTP_PROXY": url,
        "HTTPS_PROXY": url,
        "SSL_CERT_FILE": str(authority),
        "SSL_CERT_DIR": str(home / "no-certificates"),
        "ARM_METADATA_HOSTNAME": address,
        "ARM_ENVIRONMENT": identity.CLOUD,
        "ARM_MSI_ENDPOINT": url,
        "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
        "ARM_SUBSCRIPTION_ID": identity.SUBSCRIPTION,
        "ARM_TENANT_ID": identity.TENANT,
        "ARM_CLIENT_ID": identity.CLIENT,
        "ARM_CLIENT_SECRET": "made-up",
        # Fewer garbage collections: decoding the provider's schema is most of a short run.
        "GOGC": "400",
    }
