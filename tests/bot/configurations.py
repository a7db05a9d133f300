"""Small configurations that each get one safe fix from a built-in rule."""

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
