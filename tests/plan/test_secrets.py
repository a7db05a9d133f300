"""The model never holds a secret, and still sees that one changed. All of these are made up."""

import pytest

from codemod.plan import Hidden, looks_secret
from tests.plan.plans import json_entry, json_text, json_values, read, resource_text, text_values, values

SENSITIVE = Hidden.SENSITIVE
SECRETS = [
    "https://example.blob.core.windows.net/a?sv=2022-11-02&sp=r&sig=bWFkZSB1cA%3D",
    "sig=bWFkZSB1cA&sv=2022-11-02",
    "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=bWFkZSB1cA==",
    "Endpoint=sb://example.net/;SharedAccessKeyName=a;SharedAccessKey=bWFkZSB1cA",
    "Server=db;User ID=a;Pwd=made-up",
    "InstrumentationKey=00000000-0000-0000-0000-000000000000",
    "postgres://user:made-up@db.example/app",
    "redis://:made-up@cache.example",
    "https://example.net/api/run?code=" + "a1" * 20,
    "-----BEGIN RSA " + "PRIVATE KEY-----",
    "Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.",
    "Ab1/" * 21 + "Ab==",
    "abc8Q~" + "x" * 34,
    "ghp_" + "x" * 36,
    '{"clientSecret": "made-up"}',
]
PUBLIC = [
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/secrets/providers/A.B/keys/token",
    "https://example.vault.azure.net/secrets/password/0123456789abcdef0123456789abcdef",
    "@Microsoft.KeyVault(SecretUri=https://example.vault.azure.net/secrets/db/)",
    "00000000-0000-0000-0000-000000000000",
    "1.25.11",
    "Standard_DS3_v2",
    "Microsoft.KeyVault",
    "abfss://data@example.dfs.core.windows.net/",
    "https://example.com:8443/a@b",
    "ssh-rsa AAAAB3NzaC1yc2E" + "Ab1/" * 90 + "== user@example",
    "Basic tier for the team",
    "CriticalAddonsOnly=true:NoSchedule",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_credentials_are_hidden_wherever_they_are(secret):
    assert looks_secret(secret)
    before = {"a": secret, "b": [secret], "c": [{"d": secret}], "e": {secret: "x"}, "same": secret}
    plan = read(json_text(json_entry(before, {"a": secret + "2", "same": secret})))
    assert [(change.path, change.live) for change in plan.resources[0].changes] == [
        (("a",), SENSITIVE),
        (("b",), [SENSITIVE]),
        (("c", 0), {"d": SENSITIVE}),
        (("e",), SENSITIVE),
    ]
    assert secret not in repr(plan)


@pytest.mark.parametrize("text", PUBLIC)
def test_public_values_are_kept(text):
    assert not looks_secret(text)


@pytest.mark.parametrize(
    "name",
    [
        "admin_password",
        "DB_PASSWORD_PROD",
        "clientSecret",
        "API_KEY",
        "apikey",
        "token",
        "primary_key_2",
        "APPINSIGHTS_INSTRUMENTATIONKEY",
        "ConnectionStrings__Main",
        "private_key_pem",
        "sas",
    ],
)
def test_values_under_a_secrets_name(name):
    expected = [(("settings", name), SENSITIVE, SENSITIVE)]
    assert json_values({"settings": {name: "one"}}, {"settings": {name: "two"}}) == expected
    assert text_values(f'~ settings = {{\n    ~ "{name}" = "one" -> "two"\n  }}') == expected


@pytest.mark.parametrize(
    "name",
    [
        "key_vault_id",
        "key_vault_key_id",
        "secret_name",
        "public_key",
        "partition_key",
        "key_type",
        "monkey",
        "secret_rotation_interval",
        "secret_permissions",
        "token_endpoint",
        "bypass",
        "password_policy",
    ],
)
def test_names_that_only_mention_a_secret(name):
    assert json_values({name: "one"}, {name: "two"}) == [((name,), "one", "two")]


def test_a_secrets_name_covers_a_map_but_only_the_value_of_a_block():
    before = {
        "admin_ssh_key": [{"username": "admin"}],
        "env": [{"name": "DB_PASSWORD", "value": "one"}, {"name": "REGION", "value": "west"}],
        "secret": [{"name": "db", "value": "one"}],
        "secrets": {"db": "one"},
    }
    assert [live for _, live, _ in json_values(before, {})] == [
        {"username": "admin"},
        {"name": "DB_PASSWORD", "value": SENSITIVE},
        {"name": "REGION", "value": "west"},
        {"name": "db", "value": SENSITIVE},
        SENSITIVE,
    ]


@pytest.mark.parametrize("side", ["before_sensitive", "after_sensitive"])
def test_a_mark_on_either_side_hides_both(side):
    before = {"a": "first-value", "b": [{"c": 1}], "same": "x", "copy": "first-value"}
    after = before | {"a": "second-value", "b": [{"c": 2}]}
    text = json_text(json_entry(before, after, **{side: {"a": True, "b": [{"c": True}], "same": True}}))
    assert values(text) == [(("a",), SENSITIVE, SENSITIVE), (("b", 0, "c"), SENSITIVE, SENSITIVE)]
    assert read(text).resources[0].live == dict.fromkeys(before, SENSITIVE) | {"b": [{"c": SENSITIVE}]}


def test_a_mark_in_the_drift_record_counts():
    drift = json_entry({"a": "x"}, {"a": "y"}, after_sensitive={"a": True})
    text = json_text(json_entry({"a": "y"}, {"a": "x"}), resource_drift=[drift])
    assert values(text) == [(("a",), SENSITIVE, SENSITIVE)]


def test_sensitive_variables_are_hidden_where_they_recur():
    text = json_text(
        json_entry({"a": "run --with opensesame", "b": "ab", "c": "about", "d": "west"}, {}),
        variables={"login": {"value": {"long": "opensesame", "short": "ab"}}, "region": {"value": "west"}},
        configuration={"root_module": {"variables": {"login": {"sensitive": True}, "region": {}}}},
    )
    assert [live for _, live, _ in values(text)] == [SENSITIVE, SENSITIVE, "about", "west"]


def test_secrets_within_heredocs_and_jsonencode():
    body = """
        - a = <<-EOT
              user: admin
              password: made-up
          EOT -> null
        - b = jsonencode(
              {
                - apiKey = "made-up"
              }
          ) -> null
    """
    assert text_values(body) == [(("a",), SENSITIVE, None), (("b",), SENSITIVE, None)]
    assert "made-up" not in repr(read(resource_text(body)))
