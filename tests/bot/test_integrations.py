"""The hooks, the action and the pipeline examples, under the tools that read them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from codemod.cli import main
from codemod.cli.hook import with_modules
from tests.bot.configurations import DISK_RULE, IGNORED_DISK, TWO_FIXES, cluster
from tests.bot.forges.people import git
from tests.support.programs import require

ROOT = Path(__file__).parents[2]
PIPELINES = ROOT / "examples" / "pipelines"


def run(*command, folder=None, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False
    )


def committed(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=Start"]):
        git(folder, *arguments)
    return folder


def test_the_workflows_pass_actionlint(tmp_path):
    # As a local action, its inputs are checked too.
    files = {
        f".github/workflows/{path.name}": path.read_text("utf-8").replace("your-org/tfmend@vX.Y.Z", "./")
        for path in PIPELINES.glob("github-*.yml")
    }
    folder = committed(tmp_path, files | {"action.yml": (ROOT / "action.yml").read_text("utf-8")})

    for paths in ([], PIPELINES.glob("github-*.yml")):
        done = run(require("actionlint"), *paths, folder=folder)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("schema", "path"),
    [
        ("github-actions", ROOT / "action.yml"),
        ("gitlab-ci", PIPELINES / "gitlab-ci.yml"),
        ("azure-pipelines", PIPELINES / "azure-pipelines.yml"),
    ],
)
def test_the_other_files_fit_their_schemas(schema, path):
    options = ["--regex-variant=nonunicode"] if schema == "azure-pipelines" else []
    done = run(sys.executable, "-m", "check_jsonschema", f"--builtin-schema=vendor.{schema}", *options, path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_action_annotates_and_runs_nothing_of_the_checkout(tmp_path):
    files = {f"my infra/{name}": text for name, text in TWO_FIXES.items()}
    folder = committed(tmp_path, files | {"shlex.py": "raise SystemExit(9)"})
    step = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))["runs"]["steps"][-1]
    arguments = f'"my infra" --select {DISK_RULE}\n--exclude "$(touch ran)"'

    done = run(
        "bash", "-ec", step["run"], folder=folder, PYTHON=sys.executable, COMMAND="check", ARGS=arguments
    )

    assert done.returncode == 1, done.stderr
    assert done.stdout.startswith(f"::error title=tfmend ({DISK_RULE}),file=my infra/vmss.tf,line=1,")
    assert not (folder / "ran").exists()


def test_pre_commit_try_repo(tmp_path):
    hooks = tmp_path / "hooks"
    for package in ("codemod", "transforms"):
        shutil.copytree(ROOT / package, hooks / package, ignore=shutil.ignore_patterns("__pycache__"))
    names = (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE")
    committed(hooks, {name: (ROOT / name).read_text("utf-8") for name in names})
    files = {f"{folder}/{name}": text for folder in ("a", "b") for name, text in TWO_FIXES.items()}
    user = committed(tmp_path / "user", files)
    # The hook is built and installed for real, but borrows its dependencies, so that no index is asked.
    offline = {"PYTHONPATH": sysconfig.get_path("purelib"), "VIRTUALENV_NO_PERIODIC_UPDATE": "1"}
    offline |= {
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
    }

    command = (sys.executable, "-m", "pre_commit", "try-repo", hooks, "--files", "a/versions.tf")
    done = run(*command, folder=user, PRE_COMMIT_HOME=str(tmp_path / "home"), **offline)

    checked, _, fixed = done.stdout.partition("hook id: tfmend-fix")
    assert "exit code: 1" in checked, done.stdout + done.stderr
    assert DISK_RULE in checked
    assert "files were modified by this hook" in fixed
    assert IGNORED_DISK in (user / "a/vmss.tf").read_text("utf-8")
    assert (user / "a/aks.tf").read_text("utf-8") == cluster("1.27")
    assert (user / "b/aks.tf").read_text("utf-8") == cluster()


def test_a_hook_takes_the_modules_of_its_files(tmp_path):
    names = ("a/main.tf", "a/env/prod.tfvars", "b/main.tf", "b/x.tfvars", "lone/x.tfvars", "old/main.tf")
    committed(tmp_path, dict.fromkeys(names, "") | {"tfmend.toml": 'exclude = ["old/"]'})
    arguments = ["check", "--var-file", "b/x.tfvars", "a/env/prod.tfvars", "lone/x.tfvars"]

    assert with_modules(arguments) == [*arguments, "a"]
    assert main(with_modules(["check", "old/main.tf"])) == 0
