"""Small roots in which each scale set gets one safe fix."""

from tests.lab.harness.modules import write_files

PROVIDER = 'provider "azurerm" {\n  features {}\n}\n'
# Without a plan, the rule acts only where it is named.
SETTINGS = 'select = ["all", "os-disk-storage-type"]\n'
FIXED = "ignore_changes"


def scale_set(name):
    return f"""resource "azurerm_linux_virtual_machine_scale_set" "{name}" {{
  source_image_id = "/subscriptions/0/resourceGroups/g/providers/Microsoft.Compute/images/base"

  os_disk {{
    storage_account_type = "Standard_LRS"
    caching              = "{name}"
  }}
}}
"""


def fixed(name):
    """Text that is there only while this scale set has its fix."""
    return f'"{name}"\n  }}\n\n  lifecycle'


def root(*names):
    return "\n".join([PROVIDER, *map(scale_set, names)])


def write(folder, files):
    write_files(folder, {name: text.encode() for name, text in files.items()})


def fixed_names(file, names):
    return [name for name in names if fixed(name) in file.read_text(encoding="utf-8")]


def error(summary, line=3, detail=""):
    return {"summary": summary, "detail": detail, "range": {"filename": "main.tf", "start": {"line": line}}}
