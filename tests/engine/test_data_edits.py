"""Fixes that land in YAML and JSON data files."""

import subprocess

import pytest

from codemod.discovery import discover
from codemod.edit import Replace, Transaction
from codemod.engine import Settings
from codemod.syntax import Document, Site
from codemod.syntax.data_values import read_data
from codemod.testing import run_tfmend
from codemod.verify.roots import find_roots


def cluster(version="local.config.version", path='"${path.module}/../config.yaml"', decode="yamldecode"):
    return f"""\
provider "azurerm" {{}}
locals {{
  config = {decode}(file({path}))
}}
resource "azurerm_kubernetes_cluster" "main" {{
  name                      = "aks"
  automatic_upgrade_channel = "patch"
  kubernetes_version        = {version}
}}
"""


def tagged(value, path='"../config.yaml"'):
    return f"""\
variable "file" {{}}
locals {{
  config = yamldecode(file({path}))
}}
resource "azurerm_resource_group" "it" {{
  tags = {{ it = {value} }}
}}
"""


PINNED = "# é\r\nversion: &v 1.31.7   # why\r\nother: *v\r\nname: x\r\n"
FIXED = PINNED.replace("1.31.7", '"1.31"')


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def fix(root, *options):
    result = run_tfmend(root, "fix", "--select", "kubernetes-version-pin", *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout.decode() + result.stderr


def commit(root):
    for words in (
        ["init"],
        ["add", "-A"],
        ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-m", "x"],
    ):
        subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("name", "before", "code", "after"),
    [
        ("a.yaml", "a: 1.31.7 # x", '"1.31"', 'a: "1.31" # x'),
        ("a.yaml", "\ufeffé: 😀\na: old", '"New_1"', "\ufeffé: 😀\na: New_1"),
        ("a.yaml", "a: old", '"no"', 'a: "no"'),
        ("a.yaml", "a: old", '"1_000"', 'a: "1_000"'),
        ("a.yaml", "{a: old}", '"x, y: #z"', '{a: "x, y: #z"}'),
        ("a.yaml", "a: 'old'", '"it\'s"', "a: 'it''s'"),
        ("a.yaml", "a: 'old'", '"x\\ny"', 'a: "x\\ny"'),
        ("a.yaml", 'a: "2"', "3", 'a: "3"'),
        ("a.yaml", "a: Yes", "false", "a: No"),
        ("a.yaml", "a: &n # x\n  2\nb: *n", "-1.5", "a: &n # x\n  -1.5\nb: *n"),
        ("a.json", '{ "a":"é" ,\r\n"b": 1}', "null", '{ "a":null ,\r\n"b": 1}'),
    ],
)
def test_a_scalar_keeps_its_style(tmp_path, name, before, code, after):
    document = Document(tmp_path / name, before.encode())
    transaction = Transaction()
    transaction.apply([Replace(Site(document, read_data(before, name[2:])["a"]), code)])
    assert [change.after.decode() for change in transaction.changes()] == [after]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (cluster(), FIXED),
        (cluster("local.config.other"), FIXED),
        (tagged("local.config.name"), FIXED),
        (tagged("local.config.name", '"other/${var.file}.yaml"'), FIXED),
        (tagged("local.config.version"), PINNED),
        (tagged("local.config.other"), PINNED),
        (tagged("jsonencode(local.config)"), PINNED),
        (tagged("local.config.name", "var.file"), PINNED),
        (tagged("local.config.name", '"../${var.file}.yaml"'), PINNED),
        (tagged("local.config.version") + "}", PINNED),
        ('resource "x" "y" { hash = filemd5("../config.yaml") }', PINNED),
        ('resource "x" "y" { text = templatefile("${path.root}/../config.yaml", {}) }', PINNED),
    ],
)
def test_every_reader_of_the_file_has_a_say(tmp_path, other, expected):
    write(tmp_path, {"a/main.tf": cluster(), "b/main.tf": other, "config.yaml": PINNED})
    run_tfmend(tmp_path, "fix", "--select", "kubernetes-version-pin")
    assert (tmp_path / "config.yaml").read_bytes().decode() == expected


def test_a_var_file_may_name_the_data_file(tmp_path):
    code = cluster(path="var.file") + 'variable "file" {}\n'
    write(tmp_path, {"a/main.tf": code, "a/prod.tfvars": 'file = "../config.yaml"\n', "config.yaml": PINNED})
    fix(tmp_path)
    assert (tmp_path / "config.yaml").read_bytes().decode() == FIXED


def test_json_in_a_module_with_a_file_for_each_instance(tmp_path):
    module = cluster("each.value[0].version", '"${path.root}/clusters/${name}"', "jsondecode")
    module = module.replace("config = ", 'config = { for name in fileset("clusters", "*.json") : name => ')
    module = module.replace("))\n}", ")) }\n}").replace("  name   ", "  for_each = local.config\n  name   ")
    files = {"clusters/a.json": '[{"version":"1.31.7"}]', "clusters/b.json": '[ {"version": "1.30"} ]\n'}
    write(tmp_path, {"main.tf": 'module "m" { source = "./m" }', "m/main.tf": module, **files})
    [root] = (each for each in find_roots([tmp_path], Settings()) if each.path == tmp_path)
    assert tmp_path / "clusters/a.json" in root.files
    fix(tmp_path)
    assert [(tmp_path / name).read_text() for name in files] == [
        '[{"version":"1.31"}]',
        files["clusters/b.json"],
    ]


@pytest.mark.parametrize(
    ("files", "options", "reason"),
    [
        ({}, ["a"], "outside PATH"),
        ({"a/m.tf": 'module "m" {\n  source = "x/y/z"\n  it = "../config.yaml"\n}'}, [], "module.m may read"),
        ({".gitignore": "config.yaml"}, [], "ignored by git"),
        ({"config.yaml": "# tfmend: ignore\n" + PINNED}, [], "protects"),
        ({"u/terragrunt.hcl": 'inputs = yamldecode(file("../config.yaml"))'}, [], "u/terragrunt.hcl"),
    ],
)
def test_where_a_data_file_is_not_written(tmp_path, files, options, reason):
    write(tmp_path, {"a/main.tf": cluster(), "config.yaml": PINNED, **files})
    assert reason in fix(tmp_path, *options)
    assert "1.31.7" in (tmp_path / "config.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["config.yaml", "config.txt"])
def test_an_edit_of_a_data_file_counts_as_an_edit_and_as_a_change(tmp_path, name):
    code = cluster(path=f'"../{name}"').replace("  name ", "  sku_tier = local.config.name\n  name ")
    code = code.replace("  name ", "  lifecycle { ignore_changes = [sku_tier] }\n  name ")
    write(tmp_path, {"a/main.tf": code, "b/main.tf": cluster('"1.30.1"', '"b.yaml"'), name: PINNED})
    commit(tmp_path)
    write(tmp_path, {name: PINNED.replace("1.31.7", "1.32.1").replace("name: x", "name: z")})
    report = run_tfmend(tmp_path, "check", "--since", "HEAD", "--applied", "HEAD").stdout.decode()
    assert "b/main.tf" not in report
    assert "ignored-edit" in report
    assert ("might never be applied" in report) == (name == "config.yaml")


def test_a_secret_in_a_data_file_is_not_quoted(tmp_path):
    secret = "Zq8xw3Kd9Lm2"
    code = cluster().replace("  name ", "  sku_tier = local.config.password\n  name ")
    code = code.replace("  name ", "  lifecycle { ignore_changes = [sku_tier] }\n  name ")
    write(tmp_path, {"a/main.tf": code, "config.yaml": "version: '1.31'\npassword: old\n"})
    commit(tmp_path)
    write(tmp_path, {"config.yaml": f"version: '1.31'\npassword: {secret}\n"})
    result = run_tfmend(tmp_path, "check", "--applied", "HEAD", "--output-format", "json")
    assert b"ignored-edit" in result.stdout
    assert secret not in result.stdout.decode() + result.stderr


def test_outside_git_an_unknown_path_joins_no_stranger(tmp_path):
    files = {
        "a/main.tf": 'locals {\n  a = yamldecode(file("a.yaml"))\n}\n',
        "a/a.yaml": "size: 1\n",
        "b/main.tf": 'variable "path" {}\nlocals {\n  b = yamldecode(file(var.path))\n}\n',
        "c/main.tf": 'variable "folder" {}\nlocals {\n  c = yamldecode(file("${var.folder}/a.yaml"))\n}\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    groups = [sorted(folder.name for folder in project.modules) for project in discover([tmp_path]).projects]
    assert sorted(groups) == [["a", "c"], ["b"]]
