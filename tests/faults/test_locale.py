"""A name in a file's text finds its file on disk, also where the locale is not UTF-8."""

import os

import pytest

from tests.support.faults import cluster, posix, run_capped, tree, write

pytestmark = posix

ASCII_LOCALE = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
MODULE = cluster("var.cluster") + 'variable "cluster" {}\n'
VALUE = 'cluster = "1.25.6"\n'

LEFT_OUT = {
    "gitignore": {".gitignore": "größe/\n"},
    "exclude": {"tfmend.toml": 'exclude = ["größe/"]\n'},
    "per-path-ignores": {"tfmend.toml": '[per-path-ignores]\n"größe/" = ["kubernetes-version-pin"]\n'},
}
FOLLOWED = {
    "module": {"größe/main.tf": MODULE, "main.tf": f'module "m" {{\nsource = "./größe"\n{VALUE}}}\n'},
    "terragrunt": {
        "größe/main.tf": MODULE,
        "unit/terragrunt.hcl": f'terraform {{\nsource = "../größe"\n}}\ninputs = {{\n{VALUE}}}\n',
    },
    "var-files": {
        "größe/main.tf": MODULE,
        "größe/sample/größe.tfvars": VALUE,
        "tfmend.toml": '[var-files]\n"größe" = ["sample/größe.tfvars"]\n',
    },
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_pattern_protects_its_files(tmp_path, name):
    write(tmp_path, {"größe/main.tf": cluster(), "other/main.tf": cluster()} | LEFT_OUT[name])
    before = tree(tmp_path)
    assert run_capped(tmp_path, "fix", env=ASCII_LOCALE).returncode == 0
    assert tree(tmp_path) == before | {"other/main.tf": cluster('"1.25"').encode()}


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_path_is_followed(tmp_path, name):
    write(tmp_path, FOLLOWED[name])
    before = tree(tmp_path)
    assert run_capped(tmp_path, "fix", env=ASCII_LOCALE).returncode == 0
    assert tree(tmp_path) == {file: data.replace(b"1.25.6", b"1.25") for file, data in before.items()}
