"""The guide's example package, installed as a user would install it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("plugin-example")

REPOSITORY = Path(__file__).parent.parent
EXAMPLE = REPOSITORY / "examples" / "plugin"


def python(*arguments, cwd, target=None, expect=0):
    environment = os.environ | (
        {"PYTHONPATH": os.pathsep.join(map(str, (target, REPOSITORY)))} if target else {}
    )
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "plugin")


@pytest.fixture(scope="module")
def target(example):
    folder = example.parent / "installed"
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    python("-m", "pip", "install", *offline, "--target", folder, example, cwd=example.parent)
    return folder


def test_its_rules_run_beside_the_built_in_ones(target, tmp_path):
    project = shutil.copytree(EXAMPLE / "golden/minimum-tls/from-a-var-file/input", tmp_path / "project")
    (project / ".git").mkdir()

    rules = python("-m", "codemod", "rules", "--output-format", "json", cwd=project, target=target)
    python("-m", "codemod", "fix", "--unsafe-fixes", cwd=project, target=target)

    assert {"minimum-tls", "static-site-repository", "kube-dashboard"} <= {
        r["name"] for r in json.loads(rules)
    }
    assert (project / "terraform.tfvars").read_text(encoding="utf-8") == 'tls = "TLS1_2"\n'


def test_its_own_tests_pass(example, target):
    assert "5 passed" in python("-m", "pytest", "-q", cwd=example, target=target)


def test_it_imports_only_the_public_api():
    sources = (path.read_text(encoding="utf-8") for path in EXAMPLE.glob("tfmend_example/*.py"))
    imported = {name for text in sources for name in re.findall(r"(?m)^(?:from|import) (\S+)", text)}
    assert {name for name in imported if name.startswith(("codemod", "transforms"))} == {"codemod"}
