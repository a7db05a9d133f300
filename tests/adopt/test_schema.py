"""The table of what azurerm's schema says."""

import pytest

from codemod.terraform import Member
from tests.adopt.schema_table import TABLE, provider_schema, table
from tests.support.programs import AZURERM_VERSIONS
from transforms.azure import KNOWLEDGE


@pytest.mark.parametrize(
    ("path", "member"),
    [
        (("tags", "env"), None),
        (("tags",), Member()),
        (("fqdn",), Member(read_only=True)),
        (("default_node_pool", 0), Member(required=True, is_block=True)),
        (("maintenance_window", 0, "allowed"), Member(is_set=True, is_block=True)),
        (("oms_agent", 0, "oms_agent_identity"), Member(read_only=True)),
    ],
)
def test_a_member_is_found_by_its_path(path, member):
    assert KNOWLEDGE.member("azurerm_kubernetes_cluster", path) == member


def test_the_table_is_that_of_the_providers():
    built = table(map(provider_schema, AZURERM_VERSIONS))
    assert set(built.splitlines()) ^ set(TABLE.read_text("utf-8").splitlines()) == set()
