"""A library of modules in a git repository, and roots that install from it."""

import json
import os

import pytest

from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.lab.harness.modules import write_files
from tests.support.programs import require

HUB = """\
variable "capacity" {
  type    = number
  default = 1
}

resource "azurerm_eventhub_namespace" "this" {
  name                     = "orders"
  resource_group_name      = "shop"
  location                 = "eastus"
  sku                      = "Standard"
  capacity                 = var.capacity
  auto_inflate_enabled     = true
  maximum_throughput_units = 10
}
"""


def call(source, name="hub", **arguments):
    lines = "".join(f"  {key} = {value}\n" for key, value in arguments.items())
    return f'module "{name}" {{\n  source = "{source}"\n{lines}}}\n'


def write(folder, files):
    write_files(
        folder, {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    )


def publish(folder, files, tag="v1.0.0"):
    """Gives the source of the package, with a place for `//folder`."""
    write(folder, files)
    commit_all(folder)
    (folder / ".git" / "refs" / "tags" / tag).write_bytes(_head(folder))
    return f"git::{folder.as_uri()}{{}}?ref={tag}"


def _head(folder):
    return (folder / ".git" / (folder / ".git" / "HEAD").read_text("utf-8").split()[1]).read_bytes()


def installed(key, source, files, version=None, others=()):
    """The files that `get` leaves in a root."""
    folder = f".terraform/modules/{key}"
    record = {"Key": key, "Source": source, "Dir": folder} | ({"Version": version} if version else {})
    manifest = json.dumps({"Modules": [{"Key": "", "Source": "", "Dir": "."}, record, *others]})
    return {".terraform/modules/modules.json": manifest} | {f"{folder}/{n}": t for n, t in files.items()}


def report(folder, *arguments, command="check"):
    return json.loads(run_tfmend(folder, command, "--output-format", "json", *arguments).stdout)


@pytest.fixture
def tofu(tmp_path, monkeypatch):
    """OpenTofu first on PATH, a cache of the test's own, and a git that reads only local repositories."""
    program = require("tofu")
    (tmp_path / "empty.tfrc").touch()
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TFMEND_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(tmp_path / "empty.tfrc"))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")
    monkeypatch.delenv("TF_DATA_DIR", raising=False)
    return program
