"""Users of a block that lie outside its expressions: units, scripts, workspaces and other roots."""

import json

import pytest

from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.adopt.support import Project, text_update, update
from tests.engine.test_applied import APPLIED, box, history, is_safe
from tests.engine.test_data_edits import cluster, write
from tests.engine.test_surroundings import VAR_FILE, fix_of
from tests.support.workspaces import block, resource

ROOT = block("provider acme")
UNIT = block("terraform", source='"../m"')


def generating(name, code):
    return {"u/terragrunt.hcl": UNIT + block("generate g", path=f'"{name}"', contents=f"<<E\n{code}E")}


def secret(source, value):
    return {"m/main.tf": ROOT + source + box(value)}


def fetching(folder):
    source = f'"git::https://example.invalid/all.git//{folder}?ref=main"'
    near = ROOT + block("module m", source='"../m"')
    return {"a/main.tf": near, "b/main.tf": ROOT + block("module m", source=source)}


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        (generating("z_override.tf", box("5")), False),
        (generating("z_override.tf", box("5", name="another")), True),
        ({"u/terragrunt.hcl": UNIT, "u/x.tf": resource("x", input="acme_box.a.size")}, False),
        ({"u/terragrunt.hcl": UNIT, "u/x.tf": resource("x", input="acme_box.a.id")}, True),
        (fetching("m"), False),
        (fetching("modules/other"), True),
        (secret(resource("p", "random_integer", keepers="{ a = 1 }"), "random_integer.p.result"), False),
        (secret(resource("p", "random_integer"), "random_integer.p.result"), True),
        (secret(block("data acme_vault_secret s"), "data.acme_vault_secret.s.value"), False),
        (secret(block("data acme_vault_secret s", version='"1"'), "data.acme_vault_secret.s.value"), True),
    ],
)
def test_an_ignore_is_unsafe_with(repo, files, safe):
    history(repo, {"m/main.tf": box(), **files})
    assert is_safe(repo, "--select", "mine") is safe


def test_a_setting_that_a_pipeline_has_lost_is_an_edit(repo):
    code = ROOT + block("variable size", default="1") + box("var.size")
    history(repo, {"main.tf": code, "ci.yml": "env:\n  TF_VAR_size: 5\n"}, {"ci.yml": "env: {}\n"})
    assert not is_safe(repo, *APPLIED)
    commit_all(repo.root)
    assert is_safe(repo, *APPLIED)


OUTPUT = {
    "aks/main.tf": cluster('"1.31.7"')
    + block("output v", value="azurerm_kubernetes_cluster.main.kubernetes_version")
}
OTHER_ROOT = VAR_FILE | {"x/y/z/w/b/main.tf": ROOT}
HOOK = 'terraform {\n  source = "../aks"\nafter_hook "h" {\nexecute = ["helm", "-f", "../c.yaml"]\n}\n}\n'
SWITCHED = block("variable c", default='"patch"') + cluster('"1.31.7"').replace('"patch"', "var.c")


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        (OUTPUT | {"up.sh": 'install "$(terraform output -raw v)"\n'}, False),
        (OUTPUT | {"up.sh": "terraform output -json > o\njq .v.value o\n"}, False),
        (OUTPUT | {"up.sh": "terraform output -raw name\n"}, True),
        (
            OTHER_ROOT | {"ci.yml": "run: terraform -chdir=x/y/z/w/b plan -var-file=$PWD/aks/prod.tfvars"},
            False,
        ),
        (OTHER_ROOT | {"ci.yml": "run: terraform -chdir=aks plan -var-file=$PWD/aks/prod.tfvars"}, True),
        (
            {"aks/main.tf": cluster(path='"${path.module}/c.yaml"'), "aks/c.yaml": "version: 1.31.7\n"}
            | {"u/terragrunt.hcl": HOOK},
            False,
        ),
        ({"aks/main.tf": SWITCHED, "ci.sh": "echo 'c = \"none\"' > aks/ci.auto.tfvars\n"}, False),
    ],
)
def test_a_new_value_is_unsafe_with(tmp_path, files, safe):
    assert (fix_of(tmp_path, files)["safety"] == "safe") is safe


ADDRESS = "azurerm_public_ip.a"
STAGE = block("variable stage")


@pytest.mark.parametrize(
    ("name", "files", "safe"),
    [
        ('"ip-${terraform.workspace}"', {}, False),
        ('"ip-${var.stage}"', {"up.sh": "terraform apply -var stage=$1\n"}, False),
        ('"ip-${var.stage}"', {}, True),
        ('"ip-dev"', {"up.sh": "terraform apply -var stage=$1\n"}, True),
    ],
)
def test_a_live_value_is_that_of_one_deployment(tmp_path, name, files, safe):
    code = block("provider azurerm") + STAGE + resource("a", "azurerm_public_ip", name=name)
    plan = text_update(
        '- zones = [ # forces replacement\n    - "1",\n  ] -> null\n  name = "ip-dev"', ADDRESS
    )
    plan = plan.replace("will be updated in-place", "must be replaced").replace("  ~ res", "-/+ res")
    write(tmp_path, {"main.tf": code, "plan": plan, **files})
    commit_all(tmp_path)
    report = run_tfmend(tmp_path, "check", "--plan", "plan", *APPLIED, "--output-format", "json")
    [finding] = json.loads(report.text)["findings"]
    assert (finding["fix"]["safety"] == "safe") is safe


def test_adopt_keeps_an_argument_that_may_be_required(tmp_path):
    code = resource("u", "acme_user", name='"U"', tags='{ a = "b" }')
    plan = [update({"name": None, "tags": {}}, {"name": "U", "tags": {"a": "b"}}, "acme_user.u")]
    project = Project(tmp_path, code, plan)
    assert project.adopt() == ['-tags = { a = "b" }', "+tags = {}"]
    assert project.adopt("--unsafe-fixes") == ['-name = "U"']


@pytest.mark.parametrize(("table", "adopted"), [("rt", False), ("another", True)])
def test_adopt_leaves_a_child_to_its_owner_in_another_root(tmp_path, table, adopted):
    root, route = (
        block("provider azurerm"),
        {"name": "b", "address_prefix": "10.1.0.0/16", "next_hop_type": "None"},
    )
    files = {
        "a/main.tf": root + resource("n", "azurerm_route_table", name='"rt"'),
        "b/main.tf": root + resource("r", "azurerm_route", route_table_name=f'"{table}"'),
    }
    project = Project(tmp_path, files, [update({"route": [route]}, {"route": []}, "azurerm_route_table.n")])
    assert bool(project.run("adopt").text) is adopted


@pytest.mark.parametrize(
    ("name", "live", "adopted"),
    [
        ("uri", "https://example.com/?p=moonbeam", False),
        ("xml_content", "<p><value>moonbeam</value></p>", False),
        ("content", "mysql -uroot -pmoonbeam", False),
        ("uri", "https://example.com/moonbeam?api-version=2024-01-01", True),
        ("description", "moonbeam < sunlight", True),
    ],
)
def test_adopt_copies_no_script_or_query(tmp_path, name, live, adopted):
    project = Project(
        tmp_path,
        resource("a", "acme_job", **{name: '"x"'}),
        [update({name: live}, {name: "x"}, "acme_job.a")],
    )
    result = project.run("adopt")
    assert ("moonbeam" in result.text + result.stderr) is adopted
