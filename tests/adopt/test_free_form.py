"""A live string of a free-form map is adopted only if it is plainly harmless, or named."""

import json

import pytest

from codemod.plan.credentials import is_harmless
from codemod.report import FORMATS
from tests.adopt.support import Project, resource, text_update, update

APP = "azurerm_linux_web_app.a"
CODE = resource('app_settings = {\n  A = "b"\n}', APP)
DOUBTFUL = {
    "DB_PW": "Hunter2-Hunter2",
    "DBPASS": "sunshine",
    "STRIPE_SK": "made_up_a1B2a1B2a1B2a1B2a1B2a1B2",
    "OPENAI_KEY_EASTUS": "0123abcd0123abcd0123abcd0123abcd",
    "STORAGE_KEY_SECONDARY": "abcdef",
    "MYSQL_DSN": "app:Hunter2@tcp(db.invalid:3306)/x",
    "ENCRYPTIONKEY": "ABCDABCDABCDABCDABCDABCDABCDABCD",
    "FOO": "Tr0ub4dor&3",
    "BAR": "11111111-2222-3333-4444-555555555555",
    "CALLBACK_URL": "https://x.example.com/in/Zq7Zq7Zq7Zq7",
    "CONFIG": '{"db": {"pw": "daylight"}}',
    "DOOR_PIN": "4711",
    "GREETING": "moonbeam",
    "DB_NAME": "Swordfish",
    "APP_MODE": "correct-horse",
    "ORIGINS": "https://a.example.com,letmein",
    "OPTIONS": '{"mode": "trustno"}',
}
PLAIN = {
    "WEBSITE_RUN_FROM_PACKAGE": "1",
    "FEATURE_X": "true",
    "WEBSITES_PORT": "8080",
    "WEBSITE_NODE_DEFAULT_VERSION": "~18",
    "FUNCTIONS_WORKER_RUNTIME": "dotnet-isolated",
    "ASPNETCORE_ENVIRONMENT": "Production",
    "LOG_LEVEL": "debug",
    "API_URL": "https://api.example.com/v2",
    "AZURE_CLIENT_ID": "99999999-2222-3333-4444-555555555555",
    "TOKEN_TTL": "3600",
    "TZ": "Europe/Oslo",
    "REGION": "West Europe",
    "IMAGE": "acme.azurecr.io/shop/web:1.4.2",
    "PROBE": "/api/health",
    "RETRY": '{"count": 3, "mode": "linear"}',
}


def drifted(folder, live):
    return Project(
        folder, CODE, [update({"app_settings": {"A": "b", **live}}, {"app_settings": {"A": "b"}}, APP)]
    )


def test_only_the_plain_settings_reach_code_or_output(tmp_path):
    project = drifted(tmp_path, DOUBTFUL | PLAIN)
    results = [project.run("adopt", "-v", "--output-format", name) for name in FORMATS]
    results.append(project.run("adopt", "--write"))
    shown = "".join(result.text + result.stderr for result in results) + project.text()
    assert [key for key in PLAIN if f" {key} " not in project.text()] == []
    assert [key for key, value in DOUBTFUL.items() if value in shown or key in project.text()] == []


def test_only_the_very_key_vouches_for_a_value(tmp_path):
    project = drifted(tmp_path, {"FOO": "Zq7Zq7Zq7", "BAR": "Xk4Xk4Xk4"})
    assert f"""--only '{APP}:app_settings["FOO"]'""" in project.refusal("--only", APP)
    project.refusal("--only", f"{APP}:app_settings")
    assert project.adopt("--only", f'{APP}:app_settings["FOO"]') == ['+FOO = "Zq7Zq7Zq7"']


def test_plan_text_is_held_to_the_same(tmp_path):
    plan = text_update('~ app_settings = {\n    - "FOO" = "Zq7Zq7Zq7" -> null\n  }', APP)
    assert "may be a credential" in Project(tmp_path, CODE, plan).refusal()


def test_the_value_of_a_named_block_is_held_to_the_same(tmp_path):
    address = "azurerm_container_app.a"
    code = resource(
        'template {\n  container {\n    env {\n      name = "X"\n      value = "a"\n    }\n  }\n}', address
    )
    live, planned = (
        {"template": [{"container": [{"env": [{"name": "X", "value": v}]}]}]} for v in ("Zq7Zq7Zq7", "a")
    )
    assert "may be a credential" in Project(tmp_path, code, [update(live, planned, address)]).refusal()


def test_a_word_that_the_code_holds_is_harmless(tmp_path):
    code = CODE + 'locals {\n  queue = "orders"\n  password = "moonbeam"\n}\n'
    live = {"app_settings": {"A": "b", "Q": "orders", "R": "moonbeam", "S": "daylight"}}
    files = {"main.tf": code + 'variable "s" {}\n', "terraform.tfvars": 's = "daylight"\n'}
    project = Project(tmp_path, files, [update(live, {"app_settings": {"A": "b"}}, APP)])
    assert project.adopt() == ['+Q = "orders"']


WORD = "Moonbeam"


def body(**properties):
    return {"properties": properties}


@pytest.mark.parametrize(
    ("address", "name", "live", "adopted"),
    [
        ("azapi_resource.a", "body", body(routingMode=WORD), True),
        ("azapi_resource.a", "body", body(greeting=WORD), False),
        ("azapi_resource.a", "body", body(APP_MODE=WORD), False),
        ("azapi_resource.a", "body", body(environmentVariables={"mode": WORD}), False),
        ("azurerm_policy_definition.a", "policy_rule", json.dumps(body(equals=WORD)), True),
        ("azurerm_virtual_machine_extension.a", "settings", json.dumps(body(mode=WORD)), False),
        (
            "azurerm_resource_group_template_deployment.a",
            "parameters_content",
            json.dumps(body(name=WORD)),
            False,
        ),
        ("azurerm_data_factory_pipeline.a", "parameters", {"name": WORD}, False),
    ],
)
def test_a_word_passes_only_in_a_field_with_a_fixed_meaning(tmp_path, address, name, live, adopted):
    is_text = isinstance(live, str)
    planned = json.dumps(body()) if is_text else body() if name == "body" else {}
    code = f"jsonencode({planned})" if is_text else json.dumps(planned)
    project = Project(
        tmp_path, resource(f"{name} = {code}", address), [update({name: live}, {name: planned}, address)]
    )
    results = [project.run(command, "--output-format", "json") for command in ("check", "adopt")]
    results += [project.run("diff", "--unsafe-fixes", "-v"), project.run("adopt")]
    assert (WORD in "".join(each.text + each.stderr for each in results)) is adopted


@pytest.mark.parametrize(
    ("text", "harmless"),
    [
        ("Jane Doe", True),
        ("jane.doe@example.com", True),
        ("CC-1234", True),
        ("DDoS Protection", True),
        ("https://github.com/example/platform", True),
        ("a1B2a1B2a1B2", False),
        ("P@ssw0rd1!", False),
    ],
)
def test_a_tag_may_be_prose(text, harmless):
    assert is_harmless(text, "owner", is_prose=True) is harmless
