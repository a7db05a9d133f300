"""Edits, readers and secrets that lie outside the expressions that a fix is about."""

import pytest

from codemod.plan.credentials import is_url_with_token, looks_random
from codemod.report import FORMATS
from codemod.testing.commands import commit_all, git
from tests.engine.test_applied import APPLIED, NAMED, SIZE, box, history, is_safe, verdict, write
from tests.plan.plans import json_entry, json_text
from tests.support.workspaces import block, resource

BARE = resource("a", "acme_box")
OPTIONAL = block("variable wanted", default="null") + box("var.wanted")


@pytest.mark.parametrize(
    ("applied", "now", "safe"),
    [
        (box(), BARE, False),
        (box(), box("null"), False),
        ({"main.tf": OPTIONAL, "a.auto.tfvars": "wanted = 2\n"}, {"a.auto.tfvars": None}, False),
        ({"a[1]/main.tf": box()}, {"a[1]/main.tf": BARE}, False),
        (resource("a", "acme_box", colour="1"), BARE, True),
        ({"main.tf": BARE, "other/main.tf": SIZE}, {"other/main.tf": None}, True),
    ],
)
def test_a_committed_deletion_may_not_be_applied_yet(repo, applied, now, safe):
    history(repo, applied, now)
    commit_all(repo.root)
    assert is_safe(repo) is safe
    assert is_safe(repo, *APPLIED)
    assert is_safe(repo, *NAMED)


def test_a_shallow_clone_cannot_rule_a_deletion_out(repo):
    history(repo, box(), BARE)
    commit_all(repo.root)
    git(repo.root.parent, "clone", "--quiet", "--depth=1", repo.root.as_uri(), "shallow")
    repo.root = repo.root.parent / "shallow"
    assert not is_safe(repo)
    assert is_safe(repo, *APPLIED)


COUNTED = {"main.tf": box('length(fileset(path.module, "d/**/*.txt"))'), "d/a.txt": "", "d/e/b.txt": ""}
PROBED = box('fileexists("big") ? 9 : 1')


@pytest.mark.parametrize(
    ("applied", "now", "expected"),
    [
        (COUNTED, {"d/c.txt": ""}, "edited"),
        (COUNTED, {"d/e/b.txt": None}, "edited"),
        (COUNTED, {"d/c.md": ""}, "same"),
        (COUNTED, {}, "same"),
        ({"main.tf": PROBED, "big": "x"}, {"big": None}, "edited"),
        (PROBED, {"big": "x"}, "edited"),
        (PROBED, {}, "same"),
    ],
)
def test_to_add_or_delete_a_file_is_an_edit(repo, applied, now, expected):
    history(repo, applied, now)
    assert verdict(repo) == expected


def unit(source="m", include=None, var_file=None, more=""):
    extra = block("extra_arguments v", commands='["plan"]', required_var_files=f'["../{var_file}.tfvars"]')
    text = f'terraform {{\n  source = "../{source}"\n{extra if var_file else ""}}}\n{more}'
    return {"u/terragrunt.hcl": text + (block("include r", path=f'"../{include}.hcl"') if include else "")}


@pytest.mark.parametrize(
    ("applied", "now", "safe"),
    [
        (unit(include="a"), unit(include="b"), False),
        (unit(include="a"), unit(), False),
        (unit(var_file="a"), unit(var_file="b"), False),
        (unit(include="a"), unit(include="a", more="\n# A note.\ninputs = { other = 1 }\n"), True),
    ],
)
def test_a_unit_may_get_its_value_from_another_file_than_before(repo, applied, now, safe):
    files = {"a.hcl": "inputs = { size = 2 }\n", "b.hcl": "inputs = { size = 5 }\n"}
    files |= {"a.tfvars": "size = 2\n", "b.tfvars": "size = 5\n", "m/main.tf": SIZE + box("var.size")}
    history(repo, files | applied, now)
    assert is_safe(repo, *APPLIED) is safe


def generating(expression):
    code = resource("x", "terraform_data", input=expression)
    return {"terragrunt.hcl": block("generate x", path='"x.tf"', contents=f"<<E\n{code}E")}


def reading(expression):
    return {"x.tf": resource("x", "terraform_data", triggers_replace=expression), "notes.txt": ""}


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        (generating("acme_box.a.size"), False),
        (generating('acme_box.a["size"]'), False),
        (generating("acme_box.a.id"), True),
        (reading('filemd5("main.tf")'), False),
        (reading('sha1(file("${path.module}/main.tf"))'), False),
        (reading('filemd5("other/main.tf")'), True),
        (reading('fileexists("main.tf")'), True),
        ({"x.tf": 'data "local_file" "f" {\n  filename = "${path.module}/main.tf"\n}\n'}, False),
    ],
)
def test_generated_code_and_readers_of_a_files_text_count(repo, files, safe):
    history(repo, {"main.tf": box(), **files})
    assert is_safe(repo, *APPLIED) is safe


TOKEN = "Zq7xKp2Lw9Rt4Vb8"


@pytest.mark.parametrize(
    ("key", "name", "live", "secret"),
    [
        (TOKEN, "tags", {"team": "x"}, TOKEN),
        ("Hunter2!Hunter2", "tags", {"team": "x"}, "Hunter2"),
        ("web", "tags", {TOKEN: "1"}, TOKEN),
        ("web", "service_uri", f"https://example.invalid/integration/{TOKEN}/enqueue", TOKEN),
    ],
)
def test_no_output_has_a_secret_key_or_a_token_in_a_url(repo, key, name, live, secret):
    code = block("variable names") + box(for_each="toset(var.names)", tags="{}")
    history(repo, {"main.tf": code, ".gitignore": "*.tfvars", "a.auto.tfvars": f'names = ["{key}"]\n'})
    entry = json_entry({name: live}, {name: {} if name == "tags" else None}, f'acme_box.a["{key}"]')
    write(repo, {"plan.json": json_text(entry)})
    runs = [("check", "--output-format", each) for each in FORMATS]
    runs += [("adopt",), ("adopt", "--output-format", "json")]
    results = [repo.run(*run, "--plan", "plan.json") for run in runs]
    shown = "".join(result.text + result.stderr for result in results)
    assert ('acme_box.a["web"]' if key == "web" else "acme_box.a[(not shown)]") in shown
    assert secret not in shown


@pytest.mark.parametrize(
    "key", ["Standard_D2s_v5_Promo", "AllowVnetInBound443", "Log4jRule2021Block", "vm01-WestEU2-Prod-A1"]
)
def test_a_name_with_digits_is_no_token(key):
    assert not looks_random(key)


@pytest.mark.parametrize(
    "url",
    [
        f"https://v.vault.azure.net/keys/k/{'0a' * 16}",
        "https://login.microsoftonline.com/11111111-2222-3333-4444-555555555555/v2.0",
        "https://example.invalid/api/HealthCheck?api-version=2024-01-01",
    ],
)
def test_a_version_or_a_tenant_in_a_url_is_no_token(url):
    assert not is_url_with_token(url)
