"""A rule that asks for what it cannot have is an error, and not a rule without findings."""

import tomllib

import pytest

from codemod.errors import UsageError
from codemod.rules.rows.loading import RuleReader
from transforms.azure import KNOWLEDGE

ENSURE = 'ensure = { path = "x", value = 1 }'
ACCOUNT = "azurerm_storage_account"


@pytest.mark.parametrize(
    ("type_", "rest", "error"),
    [
        ("terraform", ENSURE, "cannot change a terraform block"),
        ("provider", ENSURE, "Write provider.NAME"),
        ("provider.azurerm", ENSURE, "its actions are rename, remove, add-block"),
        ("data.azurerm_subnet", 'ignore = ["name"]', "its actions are rename, remove, add-block"),
        ("data.azurerm_subnett", 'remove = ["name"]', 'Did you mean "data.azurerm_subnet"'),
        ("module", 'ignore = ["x"]', "a module call cannot have ignore"),
        ("module", 'ensure = { path = "version", value = "2.0.0" }', "say whose version it is"),
        ("module.a", 'ensure = { path = "version", value = 2 }', "must be a string"),
        ("module.a", 'ensure = { path = "count", value = 0 }', "does not start with an argument"),
        ("module.a", 'remove = ["source"]', "name a whole input"),
        (ACCOUNT, f'source = "a/*"\n{ENSURE}', "source picks module calls"),
        (ACCOUNT, 'remove = ["min_tls_versio"]', 'Did you mean "min_tls_version"'),
        (ACCOUNT, 'remove = ["lifecycle"]', "does not start with an argument"),
        (ACCOUNT, "remove = []", "must not be an empty list"),
        (ACCOUNT, 'remove = ["tags"]\nneeds-plan = true', "needs-plan does not go with remove"),
        (ACCOUNT, 'remove = { path = "tags", reads = "file(1)" }', "tfmend.toml cannot hold code"),
        (ACCOUNT, 'rename = { from = "name", to = "count" }', "does not start with an argument"),
        (ACCOUNT, 'rename = { from = "identity.type", to = "routing.choice" }', "in the same block"),
        (ACCOUNT, 'add-block = { path = "provisioner" }', "does not start with an argument"),
        (ACCOUNT, 'add-block = { path = "access_tier" }', "is not a block"),
    ],
)
def test_error(type_, rest, error):
    table = tomllib.loads(f'name = "x"\nresources = ["{type_}"]\n{rest}')
    with pytest.raises(UsageError, match=error):
        RuleReader("rule", KNOWLEDGE).rule(table)
