"""The guide's rules, run as the guide shows them, and what the engine makes of a rename."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from codemod import Finding, Fix, Rename, RenameIgnored, RenameStep, Safety, SetAttribute
from tests.support.toy_repository import repo  # noqa: F401

GUIDE = (Path(__file__).parent.parent / "docs" / "writing-rules.md").read_text("utf-8")
SAMPLES = {}
for code in re.findall(r"(?s)```python\n(.*?)```", GUIDE):
    exec(code, SAMPLES)
HttpsOnly, OLD, NEW = SAMPLES["HttpsOnly"], SAMPLES["OLD"], SAMPLES["NEW"]
SA = "azurerm_storage_account"


def account(name, *lines):
    body = "".join(f"  {line}\n" for line in (f'name = "{name}"', *lines))
    return f'resource "{SA}" "{name}" {{\n{body}}}\n'


def output(name, value):
    return f'output "{name}" {{\n  value = {value}\n}}\n'


def call(name, source, *lines):
    body = "".join(f"  {line}\n" for line in (f'source = "{source}"', *lines))
    return f'module "{name}" {{\n{body}}}\n'


PROVIDER = 'provider "azurerm" {\n  features {}\n}\nterraform {\n  backend "local" {}\n}\n'
ESTATE = {
    "main.tf": PROVIDER
    + f"""\
variable "https" {{
  default = true
}}

resource "{SA}" "main" {{
  name                      = "main"
  {OLD} = var.https # keep me
  account_tier              = "Standard"

  lifecycle {{
    ignore_changes = [tags, {OLD}]
    postcondition {{
      condition     = self.{OLD}
      error_message = "Plain HTTP is on."
    }}
  }}
}}

resource "terraform_data" "follower" {{
  input = {SA}.main.{OLD}
  lifecycle {{
    replace_triggered_by = [{SA}.main.{OLD}]
  }}
}}
"""
    + output("by_key", f'{SA}.main["{OLD}"]')
    + output("by_lookup", f'lookup({SA}.main, "{OLD}")')
    + output("by_for", f"[for each in module.many.accounts : each.{OLD}]")
    + output("by_output", f'module.many.accounts["a"].{OLD}')
    + call("many", "./many")
    + call("reader", "./reader", f"account = {SA}.main"),
    "main_override.tf": f'resource "{SA}" "main" {{\n  {OLD} = true\n}}\n',
    "many/main.tf": account("many", 'for_each = toset(["a", "b"])', f"{OLD} = true")
    + output("accounts", f"{SA}.many")
    + output("by_values", f"values({SA}.many)[*].{OLD}"),
    "reader/main.tf": 'variable "account" {}\n'
    + account("off", "count = 0", f"{OLD} = var.account.{OLD}")
    + output("by_splat", f"{SA}.off[*].{OLD}")
    + output("by_old_splat", f"{SA}.off.*.{OLD}"),
    "tests/main.tftest.hcl": f"""\
run "https" {{
  assert {{
    condition     = {SA}.main.{OLD}
    error_message = "Plain HTTP is on."
  }}
}}
""",
}
READER = 'variable "account" {}\n' + account("copy", f"tags = {{ https = var.account.{OLD} }}")
SHARED = {
    "main.tf": PROVIDER
    + account("a", f"{OLD} = true")
    + account("b", f"{OLD} = false")
    + call("a", "./reader", f"account = {SA}.a")
    + call("b", "./reader", f"account = {SA}.b"),
    "reader/main.tf": READER,
}


class Changed(HttpsOnly):
    def __init__(self, change):
        self._change = change

    def check(self, context):
        for finding in super().check(context):
            if edits := tuple(self._change(finding.fix.edits, finding.block)):
                yield replace(finding, fix=replace(finding.fix, edits=edits))


@pytest.fixture
def project(repo):  # noqa: F811
    repo.install(HttpsOnly())
    return repo


def tiers(project):
    return [finding["fix"] and finding["fix"]["safety"] for finding in project.findings()]


def words(text):
    return re.sub(" +", " ", text)


def assert_renamed(project, files):
    assert project.run("fix").exit_code == 0
    assert {name: words(project.read(name)) for name in files} == {
        name: words(text.replace(OLD, NEW)) for name, text in files.items()
    }
    assert project.findings() == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_the_rename_reaches_twelve_references_and_is_safe(project, line_end):
    files = {name: text.replace("\n", line_end) for name, text in ESTATE.items()}
    project.write(files)
    arguments, entries = 4, 1
    assert "".join(files.values()).count(OLD) == 12 + arguments + entries

    assert tiers(project) == ["safe"] * 3
    assert_renamed(project, files)


@pytest.mark.parametrize("kind", [Rename, RenameStep, RenameIgnored])
def test_a_rename_that_leaves_the_old_name_somewhere_is_not_safe(project, kind):
    def without_one(edits, block):
        dropped = [edit for edit in edits if isinstance(edit, kind)][-1:]
        return [edit for edit in edits if edit not in dropped and block.name == "main"]

    project.install(Changed(without_one))
    project.write(ESTATE)

    [finding] = project.findings()

    assert finding["fix"]["safety"] == "unsafe"
    assert "would still have the old name" in finding["fix"]["effect"]


def test_a_rename_is_no_cover_for_another_edit(project):
    project.install(Changed(lambda edits, block: [*edits, SetAttribute(block.site, "name", '"other"')]))
    files = account("a", f"{OLD} = true") + f'resource "terraform_data" "b" {{\n  input = {SA}.a.name\n}}\n'
    project.write({"main.tf": PROVIDER + files})

    assert tiers(project) == ["unsafe"]


def test_resources_that_share_a_reference_are_renamed_together(project):
    project.write(SHARED)

    assert tiers(project) == ["safe"] * 2
    assert_renamed(project, SHARED)


def test_one_of_them_alone_is_not_safe(project):
    def only_a(edits, block):
        return [edit for edit in edits if block.name == "a" and "false" not in edit.target.text]

    project.install(Changed(only_a))
    project.write(SHARED)

    assert tiers(project) == ["unsafe"]


def test_a_reference_is_renamed_where_the_argument_is_not_set(project):
    files = {
        "main.tf": PROVIDER + account("a") + call("a", "./reader", f"account = {SA}.a"),
        "reader/main.tf": READER,
    }
    project.write(files)

    assert_renamed(project, files)


@pytest.mark.parametrize(
    "code",
    [
        f"[for each in [{SA}.a, {SA}.b] : each.{OLD}]",
        f"(var.on ? {SA}.a : {SA}.b).{OLD}",
        f"try((var.on ? {SA}.a : null).{OLD}, true)",
        f'[for each in {{ x = {{ it = {SA}.a, name = "x" }} }} : each.it.{OLD}]',
        f"merge({SA}.a, {{ more = 1 }}).{OLD}",
    ],
)
def test_values_that_cannot_have_the_attribute_are_no_obstacle(project, code):
    accounts = account("a", f"{OLD} = true") + account("b", f"{OLD} = true")
    files = {"main.tf": PROVIDER + 'variable "on" {}\n' + accounts + output("it", code)}
    project.write(files)

    assert_renamed(project, files)


LOOKUP = f'data "{SA}" "b" {{\n  name = "b"\n}}\n'
PASSED = call("a", "./reader", f"account = {SA}.a")
UNDECIDED = {
    "encoded": {"more.tf": output("it", f"jsonencode({SA}.a)")},
    "computed-key": {"more.tf": 'variable "key" {}\n' + output("it", f"{SA}.a[var.key]")},
    "unread-module": {"more.tf": call("it", "some/other/azurerm", f"account = {SA}.a")},
    "beside-data": {"more.tf": LOOKUP + output("it", f"[for x in [{SA}.a, data.{SA}.b] : x.{OLD}]")},
    "beside-a-literal": {
        "more.tf": output("it", f"[for x in {{ a = {SA}.a, b = {{ {OLD} = 1 }} }} : x.{OLD}]")
    },
    "fallback": {"more.tf": output("it", f"try({SA}.a, {{ {OLD} = true }}).{OLD}")},
    "another-caller": {
        "more.tf": PASSED + call("b", "./reader", f"account = {{ {OLD} = true }}"),
        "reader/main.tf": READER,
    },
    "default": {
        "more.tf": PASSED + call("b", "./reader"),
        "reader/main.tf": READER.replace("{}", f"{{\n  default = {{ {OLD} = true }}\n}}", 1),
    },
    "typed-input": {
        "more.tf": PASSED,
        "reader/main.tf": READER.replace("{}", f"{{\n  type = object({{ {OLD} = optional(bool) }})\n}}", 1),
    },
    "typed-input-that-nothing-reads": {
        "more.tf": PASSED,
        "reader/main.tf": f'variable "account" {{\n  type = object({{ {OLD} = bool }})\n}}\n',
    },
    "mock": {
        "a.tftest.hcl": f"override_resource {{\n  target = {SA}.a\n  values = {{ {OLD} = true }}\n}}\n",
    },
    "override-has-the-new-name": {"a_override.tf": f'resource "{SA}" "a" {{\n  {NEW} = false\n}}\n'},
}


@pytest.mark.parametrize("case", UNDECIDED)
def test_a_use_that_cannot_be_renamed_holds_the_fix_back(project, case):
    files = {"main.tf": PROVIDER + account("a", f"{OLD} = true"), **UNDECIDED[case]}
    project.write(files)

    assert tiers(project) == ["unsafe"]
    project.run("fix")
    assert {name: project.read(name) for name in files} == files


def test_the_second_rule_edits_the_definition_or_says_why_not(project):
    project.install(SAMPLES["MinimumTls"]())
    main = 'variable "tls" {}\n' + account("a", "min_tls_version = var.tls")
    other = 'resource "terraform_data" "b" {\n  input = var.tls\n}\n'
    project.write({"main.tf": main, "other.tf": other, "terraform.tfvars": 'tls = "TLS1_0"\n'})

    [finding] = project.findings()
    project.write({"other.tf": ""})
    project.run("fix", "--unsafe-fixes")

    assert "Raise it by hand: its definition at terraform.tfvars:1 is also used by" in finding["message"]
    assert project.read("terraform.tfvars") == 'tls = "TLS1_2"\n'


def test_an_excluded_test_file_is_not_edited(project):
    project.write(ESTATE)

    project.run("fix", "--unsafe-fixes", "--exclude", "tests/")

    assert project.read("tests/main.tftest.hcl") == ESTATE["tests/main.tftest.hcl"]
    assert project.read("main_override.tf") == ESTATE["main_override.tf"]


def test_nested_arguments_are_renamed_in_dynamic_blocks_too(project):
    class Nested(HttpsOnly):
        keywords = ()

        def check(self, context):
            for block in context.blocks("demo"):
                uses = context.references(block, "rule[0].old")
                edits = [Rename(site, "new") for site in uses.written]
                edits += [RenameStep(site, "new", "old") for site in uses.found]
                edits += [RenameIgnored(s, ("rule", 0, "old"), ("rule", 0, "new")) for s in uses.ignored_in]
                if edits:
                    yield Finding(block, "Renamed.", Fix(tuple(edits), Safety.SAFE, "Nothing to apply."))

    text = """\
resource "demo" "a" {
  rule {
    old = 1
  }
  dynamic "rule" {
    for_each = [2]
    content {
      old = rule.value
    }
  }
  lifecycle {
    ignore_changes = [rule[1].old]
  }
}
"""
    text += output("all", "demo.a.rule[*].old") + output("first", "demo.a.rule[0].old")
    project.install(Nested())
    project.write({"main.tf": text})

    project.run("fix")

    assert project.read("main.tf") == text.replace("old", "new")
