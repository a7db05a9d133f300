"""Live values stay data, and secrets go nowhere."""

import pygohcl
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from codemod.plan import looks_secret
from codemod.plan.credentials import names_secret
from codemod.report import FORMATS
from tests.adopt.support import GROUP, Project, resource, tags, text_update, update

PIECES = [
    '"',
    "\\",
    "\n",
    "\r",
    "\t",
    "${",
    "%{",
    "$${",
    "%%{",
    "$",
    "%",
    "}",
    "#",
    "/*",
    "<<EOT",
    "\x00",
    "\x1b",
]
TEXT = st.lists(st.sampled_from([*PIECES, "a", " ", "é", "\u2028", "😀", "for", "null"]), max_size=8).map(
    "".join
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(key=TEXT, value=TEXT)
@example(key="for", value='${file("x")}')
def test_any_live_string_arrives_unchanged(tmp_path_factory, key, value):
    assume(key and value and not looks_secret(key + value) and not names_secret(key))
    files = {
        "main.tf": resource("tags = var.tags") + 'variable "tags" {}\n',
        "terraform.tfvars": 'tags = { z = "old" }\n',
    }
    project = Project(tmp_path_factory.mktemp("trip"), files, [tags({"z": value, key: value}, {"z": "old"})])
    project.adopt()
    # Unlike `loads`, this evaluates the file, so an interpolation that got through would fail.
    assert pygohcl.attributes_loads(project.text("terraform.tfvars")) == {"tags": {"z": value, key: value}}


MARK = "Zq7Zq7Zq7"
SECRETS = {
    "marked": tags({"env": MARK}, {"env": "a"}, before_sensitive={"tags": {"env": True}}),
    "signed URL": tags({"env": f"https://x.example/c?sv=1&sig={MARK}"}, {"env": "a"}),
    "connection string": tags({"env": f"AccountName=x;AccountKey={MARK}"}, {"env": "a"}),
    "named like one": tags({"env": "a", "db_password": MARK}, {"env": "a"}),
    "in a key": tags({"env": "a", f"https://u:{MARK}@x.example": "1"}, {"env": "a"}),
    "in a list": update({"dns_servers": [f"https://u:{MARK}@x.example"]}, {"dns_servers": []}),
    "in a block": update(
        {"security_rule": [{"name": "a", "description": f"pwd={MARK}"}]}, {"security_rule": []}
    ),
}


@pytest.mark.parametrize("entry", SECRETS.values(), ids=SECRETS)
def test_a_secret_reaches_neither_code_nor_any_output(tmp_path, entry):
    project = Project(tmp_path, resource('tags = { env = "a" }'), [entry])
    assert "sensitive" in project.refusal()
    runs = [("adopt", "--output-format", name, "--verbose") for name in FORMATS]
    runs += [
        ("check", "--output-format", "json"),
        ("adopt", "--write"),
        ("adopt", "--write", "--ignore-changes"),
    ]
    for arguments in runs:
        result = project.run(*arguments)
        assert MARK not in result.text + result.stderr + project.text()


def test_a_secret_in_an_address_is_not_shown(tmp_path):
    address = f'{GROUP}["https://u:{MARK}@x.example"]'
    code = resource('for_each = var.keys\ntags = { env = lower("A") }') + 'variable "keys" {}\n'
    project = Project(tmp_path, code, [tags({"env": "b"}, {"env": "a"}, address)])
    for command in ("check", "adopt"):
        result = project.run(command, "--output-format", "json")
        assert MARK not in result.text + result.stderr
        assert f"{GROUP}[(not shown)]" in result.stderr


def test_a_plan_that_is_cut_off_in_a_value_yields_no_guess(tmp_path):
    whole = text_update('~ tags = {\n    ~ "env" = "production" -> "a"\n  }')
    project = Project(tmp_path, resource('tags = { env = "a" }'), whole[: whole.index("duction")])
    assert project.run("adopt").text == ""
    assert (
        Project(tmp_path, resource('tags = { env = "a" }'), whole).adopt()[1]
        == '+tags = { env = "production" }'
    )


def test_a_heredoc_in_plan_text_is_not_exact_enough(tmp_path):
    plan = text_update('~ tags = {\n    - "new" = <<-EOT\n          a\n          b\n      EOT -> null\n  }')
    assert "pass the JSON plan" in Project(tmp_path, resource('name = "n"'), plan).refusal()
