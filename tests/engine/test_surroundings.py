"""Pipelines, scripts and unrelated roots that set a project's variables or read its files."""

import json

import pytest

from codemod.testing import run_tfmend
from tests.engine.test_data_edits import cluster, write
from tests.support.workspaces import block, resource

VARIABLES = block("variable channel", default='"patch"') + block("variable other", default="1")
CLUSTER = VARIABLES + cluster('"1.31.7"').replace('"patch"', "var.channel")
SET = {"aks/terraform.tfvars": 'channel = "patch"\n'}
WORKFLOW = ".github/workflows/apply.yml"


def fix_of(folder, files):
    write(folder, {".git/HEAD": "", **files})
    run = run_tfmend(folder, "check", "--select", "kubernetes-version-pin", "--output-format", "json")
    report = json.loads(run.text)
    assert not report["errors"]
    [finding] = report["findings"]
    return finding["fix"] or {"safety": "none", "effect": finding["message"]}


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        ({WORKFLOW: "env:\n  TF_VAR_channel: none\n"}, False),
        ({"aks/.env.prod": "TF_VAR_channel=none\r\n"}, False),
        ({"Makefile": "apply:\n\tterraform apply -var 'channel=$(C)'\n", **SET}, False),
        ({"aks/up.ps1": 'terraform apply -var="channel=none"\n'}, False),
        ({"aks/UP.PS1": '# Up\rterraform apply -var="channel=none"\r'}, False),
        ({"tfc/main.tf": resource("v", "tfe_variable", key='"channel"', value='"none"')}, False),
        ({WORKFLOW: "env:\n  TF_VAR_channel: none\n", **SET}, True),
        ({WORKFLOW: "env:\n  TF_VAR_other: 2\n  # TF_VAR_channel: none\n"}, True),
        ({"aks/up.sh": "terraform apply -var-file=channel=x\n"}, True),
        ({"lab/main.tf": "", "lab/up.sh": "terraform apply -var channel=none\n"}, True),
    ],
)
def test_a_fix_may_not_rest_on_a_value_that_is_replaced(tmp_path, files, safe):
    fix = fix_of(tmp_path, {"aks/main.tf": CLUSTER, **files})
    assert fix["safety"] == ("safe" if safe else "unsafe")
    assert safe or f"{next(iter(files))} sets var.channel" in fix["effect"]


def test_the_environment_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_VAR_channel", "hunter")
    effect = fix_of(tmp_path, {"aks/main.tf": CLUSTER})["effect"]
    assert "TF_VAR_channel sets var.channel" in effect and "hunter" not in effect


DATA = {"aks/main.tf": cluster(path='"../env/prod.yaml"'), "env/prod.yaml": "version: 1.31.7\n"}
VAR_FILE = {"aks/main.tf": block("variable v") + cluster("var.v"), "aks/prod.tfvars": 'v = "1.31.7"\n'}
PATH = block("locals", chart='"${path.module}/../env/prod.yaml"')
COMMAND = (
    'resource "null_resource" "n" {\n  provisioner "local-exec" {\n    command = "x ${local.chart}"\n  }\n}\n'
)


def hashing(path):
    return {"audit/main.tf": resource("x", "terraform_data", triggers_replace=f'filemd5("{path}")')}


@pytest.mark.parametrize(
    ("files", "safe"),
    [
        (DATA | {"deploy.sh": "helm upgrade app . -f env/prod.yaml\n"}, False),
        (DATA | {WORKFLOW: "run: yq .version env/${{ inputs.stage }}.yaml\n"}, False),
        (DATA | {"aks/m.tf": PATH + block("module m", source='"acme/x/azurerm"', at="local.chart")}, False),
        (DATA | {"aks/m.tf": PATH + COMMAND}, False),
        (
            {"aks/main.tf": cluster(path='"../c/values.yaml"'), "c/values.yaml": "version: 1.31.7\n"}
            | {"c/Chart.yaml": "name: c\n"},
            False,
        ),
        (DATA | {"deploy.sh": "helm upgrade app . -f charts/prod.yaml -f $FILE.yaml\n"}, True),
        (DATA | {WORKFLOW: "on:\n  push:\n    paths:\n      - env/prod.yaml\n"}, True),
        (VAR_FILE | hashing("${path.module}/../aks/prod.tfvars"), False),
        (VAR_FILE | hashing("${var.top}/aks/prod.tfvars"), False),
        (VAR_FILE | {"check.sh": "V=$(grep '^v ' aks/prod.tfvars)\n"}, False),
        (VAR_FILE | hashing("${var.top}/web/prod.tfvars"), True),
        (VAR_FILE | {"up.sh": "terraform -chdir=aks apply -var-file=prod.tfvars\n"}, True),
        ({"aks/main.tf": cluster('"1.31.7"')} | hashing("../aks/main.tf"), False),
    ],
)
def test_a_file_that_others_read_is_not_edited_by_default(tmp_path, files, safe):
    fix = fix_of(tmp_path, files)
    assert (fix["safety"] == "safe") is safe, fix["effect"]
    assert safe or "may read" in fix["effect"]
