"""The bot reads a clone's data files, and proposes edits of them."""

import pytest

CODE = """\
resource "azurerm_kubernetes_cluster" "main" {
  automatic_upgrade_channel = "patch"
  kubernetes_version        = yamldecode(file("${path.module}/config.yaml")).version
}
"""


@pytest.mark.parametrize("forge", ["github"], indirect=True)
def test_a_request_edits_the_data_file(forge, host, bot):
    repository = host({"main.tf": CODE, "config.yaml": "version: 1.31.7 # why\n"})

    assert bot(repository.url, "--select", "kubernetes-version-pin").actions == ["open"]
    repository.git("fetch", repository.push_url, "refs/heads/tfmend/*:refs/proposed/*")
    [branch] = repository.git("for-each-ref", "--format=%(refname)", "refs/proposed").split()
    assert repository.git("show", f"{branch}:config.yaml").strip() == 'version: "1.31" # why'
