"""The built wheel, installed in a clean environment outside the checkout, does the main job."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("install")

REPOSITORY = Path(__file__).parent.parent
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def run(*command, cwd, expect=0):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, encoding="utf-8", timeout=600
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, REPOSITORY, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def tfmend(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder)
    python = shutil.which("python", path=programs)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel, cwd=folder)
    return shutil.which("tfmend", path=programs)


def test_the_wheel_holds_the_two_packages_whole_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = (path for package in ("codemod", "transforms") for path in (REPOSITORY / package).rglob("*"))
    wanted = (path for path in sources if path.is_file() and "__pycache__" not in path.parts)
    assert shipped == {path.relative_to(REPOSITORY).as_posix() for path in wanted}


def test_the_installed_command_finds_and_fixes_the_example(tfmend, tmp_path):
    project = shutil.copytree(REPOSITORY / "examples" / "platform", tmp_path / "project")
    (project / ".git").mkdir()

    report = json.loads(run(tfmend, "check", "--output-format", "json", cwd=project, expect=1))
    patch = run(tfmend, "diff", cwd=project, expect=1)
    run(tfmend, "fix", cwd=project)

    fixes = [finding["fix"] for finding in report["findings"] if finding["fix"]]
    paths = {path for fix in fixes if fix["safety"] == "safe" for path in fix["paths"]}
    assert paths
    for path in paths:
        assert f"+++ b/{path}" in patch
        original = REPOSITORY / "examples" / "platform" / path
        assert not original.exists() or original.read_bytes() != (project / path).read_bytes()
    assert run(tfmend, "diff", cwd=project) == ""
