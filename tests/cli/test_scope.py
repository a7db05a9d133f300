"""--since, --baseline, and a var-file as PATH."""

import json
import subprocess

import pytest

from codemod.testing import run_tfmend

CLUSTER = """\
variable "release" { type = string }
resource "azurerm_kubernetes_cluster" "main" {
  name                      = "aks"
  automatic_upgrade_channel = "patch"
  kubernetes_version        = var.release
}
"""
ROOT = """\
provider "azurerm" {}
variable "release" { type = string }
module "cluster" {
  source  = "../modules/cluster"
  release = var.release
}
"""
PINNED = 'release = "1.31.7"\n'
FILES = {
    "modules/cluster/main.tf": CLUSTER,
    "a/main.tf": ROOT,
    "a/extra.tf": "locals {}\n",
    "a/env/dev.tfvars": PINNED,
    "a/env/prod.tfvars": 'release = "1.30.2"\n',
    "b/main.tf": ROOT,
    "b/terraform.tfvars": 'release = "1.29.1"\n',
    "c/main.tf": 'provider "azurerm" {}\n' + CLUSTER,
    "c/env/prod/terraform.tfvars": PINNED,
    "README.md": "",
}
DEV, PROD, B, C = EVERY = [name for name in FILES if name.endswith(".tfvars")]


class Estate:
    def __init__(self, root):
        self.root = root
        self.write(FILES)
        self.git("init", "-b", "main")
        self.commit()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def git(self, *words):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "change")

    def run(self, *words):
        return run_tfmend(self.root, *words, "--select", "kubernetes-version-pin")

    def fixed(self, *words):
        """The files that the reported findings would edit."""
        report = json.loads(self.run("check", "--output-format", "json", *words).stdout)
        assert not report["errors"]
        return sorted(path for each in report["findings"] for path in each["fix"]["paths"])


@pytest.fixture
def estate(tmp_path):
    return Estate(tmp_path)


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ("README.md", []),
        (DEV, [DEV]),
        (C, [C]),
        ("a/main.tf", [DEV, PROD]),
        ("b/new.tf", [B]),
        ("b/.terraform.lock.hcl", [B]),
        ("modules/cluster/main.tf", [DEV, PROD, B]),
        ("tfmend.toml", EVERY),
    ],
)
def test_since_reports_what_a_change_reaches(estate, changed, expected):
    estate.write({changed: FILES.get(changed, "") + "# changed\n"})
    assert estate.fixed("--since", "HEAD") == expected


def test_since_sees_committed_staged_and_deleted_files_but_not_the_other_branch(estate):
    estate.git("branch", "work")
    estate.write({C: 'release = "1.31.8"\n'})
    estate.commit()
    estate.git("switch", "work")
    assert estate.run("check", "--since", "main").exit_code == 0
    estate.write({DEV: 'release = "1.31.9"\n'})
    estate.commit()
    estate.write({B: 'release = "1.29.2"\n'})
    estate.git("add", B)
    assert estate.fixed("--since", "main") == [DEV, B]
    (estate.root / "a/extra.tf").unlink()
    assert estate.fixed("--since", "main") == [DEV, PROD, B]


@pytest.mark.parametrize("loss", [("rm", "-r", "modules/extra"), ("mv", "modules/extra", "modules/other")])
def test_since_reaches_the_callers_of_a_module_that_is_gone(estate, loss):
    call = 'module "extra" {\n  source = "../modules/extra"\n}\n'
    estate.write({"modules/extra/main.tf": "locals {}\n", "b/extra.tf": call})
    estate.commit()
    estate.git(*loss)
    assert estate.fixed("--since", "HEAD") == [B]
    estate.commit()
    assert estate.fixed("--since", "HEAD") == []


@pytest.mark.parametrize(("revision", "cause"), [("nowhere", "no such commit"), ("", "needs a git revision")])
def test_since_needs_a_revision(estate, revision, cause):
    result = estate.run("check", "--since", revision)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_var_file_as_path_gets_the_findings_of_its_configuration(estate):
    assert estate.fixed(DEV) == [DEV]
    estate.write({"c/main.tf": FILES["c/main.tf"].replace("var.release", '"1.28.3"')})
    assert estate.fixed(C) == ["c/main.tf"]


def test_a_baseline_hides_old_findings_wherever_their_lines_move(estate):
    known = ("--baseline", "known.json")
    assert estate.run("check", *known, "--write-baseline").exit_code == 0
    stored = (estate.root / "known.json").read_text()
    assert "1.3" not in stored
    estate.write({"modules/cluster/main.tf": "\n\n" + CLUSTER})
    result = estate.run("fix", *known, "--strict")
    assert (result.exit_code, (estate.root / DEV).read_text()) == (0, PINNED)
    assert "no findings, 2 in the baseline" in result.stderr
    # A narrower run keeps the entries that it did not check.
    for path in (".", "c"):
        estate.run("check", path, *known, "--write-baseline")
        assert (estate.root / "known.json").read_text() == stored
    estate.write({"a/env/test.tfvars": 'release = "1.27.1"\n'})
    assert estate.fixed(*known) == [DEV, PROD, "a/env/test.tfvars", B]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1, column 2: not valid JSON"),
        ("[]", "not a baseline"),
        ('{"version": 2}', "it has format 2"),
        ('{"version": 1, "findings": [{"rule": 1}]}', "finding 1 needs"),
    ],
)
def test_a_bad_baseline_is_an_error_and_is_not_overwritten(estate, text, cause):
    estate.write({"known.json": text})
    for options in ((), ("--write-baseline",)):
        result = estate.run("check", "--baseline", "known.json", *options)
        assert (result.exit_code, (estate.root / "known.json").read_text()) == (2, text)
        assert cause in result.stderr
