"""Small configurations that each get one safe fix from a built-in rule."""

import json

DISK_RULE = "os-disk-storage-type"
VERSION_RULE = "kubernetes-version-pin"
IGNORED_DISK = "os_disk[0].storage_account_type"

PROVIDER = """\
terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 3.70"
    }
  }
}

provider "azurerm" {
  features {}
}
"""
# With it, the fix is unsafe.
MARKETPLACE_IMAGE = """\
source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu"
    sku       = "22_04-lts"
    version   = "latest"
  }"""


def scale_set(name="workers", image='source_image_id = "/images/base"'):
    return f"""\
resource "azurerm_linux_virtual_machine_scale_set" "{name}" {{
  name = "{name}"
  sku  = "Standard_B2s"

  {image}

  os_disk {{
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }}
}}
"""


def cluster(version="1.27.3"):
    return f"""\
variable "kubernetes_version" {{
  default = "{version}"
}}

resource "azurerm_kubernetes_cluster" "main" {{
  name                      = "main"
  kubernetes_version        = var.kubernetes_version
  automatic_channel_upgrade = "patch"
}}
"""


# Without a plan, the disk's rule acts only where it is named.
SELECT = f'select = ["all", "{DISK_RULE}"]\n'
SETTINGS = {"tfmend.toml": SELECT}
ONE_FIX = {**SETTINGS, "versions.tf": PROVIDER, "vmss.tf": scale_set()}
TWO_FIXES = {**ONE_FIX, "aks.tf": cluster()}

# Its fix ignores a value that the code sets, so it needs --applied.
AUTOSCALE_RULE = "autoscaled-instances"
AUTOSCALED = """\
resource "azurerm_service_plan" "api" {
  name         = "api"
  worker_count = 2
}

resource "azurerm_monitor_autoscale_setting" "api" {
  name               = "api"
  target_resource_id = azurerm_service_plan.api.id
}
"""
SERVICE_PLAN = """\
resource "azurerm_service_plan" "web" {
  name     = "web"
  sku_name = "B1"
}
"""
# A resource's address, the planned actions, the live values and those of the code.
DISK_DRIFT = (
    "azurerm_linux_virtual_machine_scale_set.workers",
    ["delete", "create"],
    {"os_disk": [{"storage_account_type": "Premium_LRS"}]},
    {"os_disk": [{"storage_account_type": "Standard_LRS"}]},
)
PORTAL_DRIFT = ("azurerm_service_plan.web", ["update"], {"sku_name": "S1"}, {"sku_name": "B1"})


def drift_plan(path, *drifts):
    """Writes a JSON plan that takes back what its refresh found changed."""
    plan = {"format_version": "1.2", "planned_values": {}, "resource_drift": [], "resource_changes": []}
    for address, actions, live, coded in drifts:
        kind, name = address.split(".")
        resource = {"address": address, "mode": "managed", "type": kind, "name": name}
        change = {"actions": actions, "before": live, "after": coded, "after_unknown": {}}
        change |= {"replace_paths": [[name] for name in live]} if "delete" in actions else {}
        plan["resource_changes"].append(resource | {"change": change})
        plan["resource_drift"].append(
            resource | {"change": {"actions": ["update"], "before": coded, "after": live}}
        )
    path.write_text(json.dumps(plan), "utf-8")
    return path
