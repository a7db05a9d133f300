"""The provider as one long-lived process that each run attaches to: no `init`, hashing or start-up."""

import json
import subprocess
import tempfile

from tests.support.programs import AZURERM_SOURCE

_SOURCES = (AZURERM_SOURCE, "registry.opentofu.org/hashicorp/azurerm")
_SETTINGS = {
    # Not a secret: every Terraform provider wants this constant before it serves.
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5",
    # Else it logs megabytes for each run.
    "TF_LOG_SDK": "off",
    "TF_LOG_SDK_FRAMEWORK": "off",
    "TF_LOG_SDK_HELPER_SCHEMA": "off",
}


class Provider:
    def __init__(self, command, environment, log):
        self._command = command
        self._log = log
        # For its socket, whose path must be short.
        self._folder = tempfile.TemporaryDirectory()
        self._environment = environment | _SETTINGS | {"TMPDIR": self._folder.name}
        self._process = None
        self._attachment = {}

    def attachment(self):
        """The environment that points OpenTofu at it. It is started now if it is not running."""
        if self._process is None or self._process.poll() is not None:
            self._start()
        return self._attachment

    def crash(self):
        """Its panic, if it had one. An answer that lacks a field which Azure always sends can cause it."""
        _, found, trace = self._log.read_bytes().partition(b"\npanic: ")
        if not found:
            return ""
        self._stop()
        return f"the provider crashed: {trace[:1200].decode(errors='replace')}"

    def close(self):
        self._stop()
        self._folder.cleanup()

    def _start(self):
        self._stop()
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        handshake = self._process.stdout.readline().decode()
        assert handshake.count("|") >= 4, f"the provider did not start: see {self._log}"
        _, _, network, address, *_ = handshake.split("|")
        settings = {"Protocol": "grpc", "ProtocolVersion": 5, "Pid": self._process.pid, "Test": True}
        settings["Addr"] = {"Network": network, "String": address}
        self._attachment = {"TF_REATTACH_PROVIDERS": json.dumps(dict.fromkeys(_SOURCES, settings))}

    def _stop(self):
        if self._process is not None:
            with self._process:
                self._process.kill()
