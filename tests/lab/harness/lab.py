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
from tests.support.programs import AZURERM_SOURCE, require, require_azurerm

# Not a secret: every Terraform provider wants this constant before it serves.
_PLUGIN_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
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

    def tofu(self, root, *arguments, timeout=120):
        return subprocess.run(
            [*self.enter, require("tofu"), *arguments],
            cwd=root,
            env=self.environment,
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
def open_lab(version, folder):
    require("tofu")
    binary = next(require_azurerm(version).rglob("terraform-provider-azurerm*"))
    authority = folder / "authority.pem"
    with loopback_network() as network, serve(network.listener, authority) as azure:
        environment = _environment(azure.url, authority, folder)
        with _running_provider([*network.enter, binary], environment, folder / "provider.log") as attachment:
            yield Lab(version, azure, folder, network.enter, environment | attachment)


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


@contextlib.contextmanager
def _running_provider(command, environment, log):
    """Start the provider once and let each run attach to it, which spares `init`, hashing and start-up."""
    handshake = {"TF_PLUGIN_MAGIC_COOKIE": _PLUGIN_COOKIE, "PLUGIN_PROTOCOL_VERSIONS": "5"}
    quiet = dict.fromkeys(("TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA"), "off")
    with (
        # A short path: the provider's socket goes here.
        tempfile.TemporaryDirectory() as sockets,
        log.open("wb") as errors,
        subprocess.Popen(
            command,
            env=environment | handshake | quiet | {"TMPDIR": sockets},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as provider,
    ):
        try:
            _, _, kind, address, *_ = provider.stdout.readline().decode().split("|")
            attachment = {
                "Protocol": "grpc",
                "ProtocolVersion": 5,
                "Pid": provider.pid,
                "Test": True,
                "Addr": {"Network": kind, "String": address},
            }
            sources = (AZURERM_SOURCE, "registry.opentofu.org/hashicorp/azurerm")
            yield {"TF_REATTACH_PROVIDERS": json.dumps(dict.fromkeys(sources, attachment))}
        finally:
            provider.kill()
