"""An installed module may read the files in its own folder."""

import pytest

from tests.support.module_libraries import call, installed, report, write

SOURCE = "acme/aks/azurerm"
CLUSTER = """\
variable "release" { type = string }
resource "azurerm_kubernetes_cluster" "this" {
  kubernetes_version        = var.release
  automatic_upgrade_channel = %s
}
"""
DECODED = 'yamldecode(file("${path.module}/data/aks.yaml")).channel'


def install(folder, expression, channel="patch"):
    files = {
        "main.tf": CLUSTER % expression,
        "data/aks.yaml": f"channel: {channel}\n",
        "channel.tftpl": "${start}ch",
        "../other.txt": "patch",
    }
    write(folder, {"main.tf": call(SOURCE, release='"1.29.4"')} | installed("hub", SOURCE, files))


def pinned(folder):
    found = report(folder, "--select", "kubernetes-version-pin")["findings"]
    return [each["path"] for each in found if "The patch channel" in each["message"]]


@pytest.mark.parametrize(
    ("expression", "is_read"),
    [
        (DECODED, True),
        ('templatefile("${path.module}/channel.tftpl", { start = "pat" })', True),
        ('length(fileset(path.module, "data/*.yaml")) == 1 ? "patch" : null', True),
        ('fileexists("${path.module}/absent") ? null : "patch"', True),
        ('file("${path.module}/../other.txt")', False),
        ('yamldecode(file("data/aks.yaml")).channel', False),
    ],
)
def test_what_is_read(tmp_path, expression, is_read):
    install(tmp_path, expression)
    assert pinned(tmp_path) == ["main.tf"] * is_read


def test_two_copies_of_one_code_keep_their_own_data(tmp_path):
    install(tmp_path / "dev", DECODED, "none")
    install(tmp_path / "prod", DECODED)
    assert pinned(tmp_path) == ["prod/main.tf"]
