"""The outside programs that the tests run.

They are installed from conda-forge when micromamba is there, into a per-user cache (TFMEND_TEST_CACHE),
and taken from PATH otherwise. `python -m tests.support.programs` fills the cache ahead of a run.
"""

import functools
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import platformdirs
import pytest
from filelock import FileLock

PACKAGES = {
    "actionlint": "actionlint",
    "gitea": "gitea",
    "terraform": "terraform=1.15",
    "tofu": "opentofu=1.11",
}
AZURERM_VERSIONS = ("2.20.0", "3.62.1", "4.74.0")
AZURERM_SOURCE = "registry.terraform.io/hashicorp/azurerm"

_INSTALL_TIMEOUT = 600


class Unavailable(Exception):
    """A program is neither installable nor on PATH."""


def require(name: str) -> Path:
    """The program's path. Without it the test is skipped, or fails when CI=true."""
    try:
        return _program(name)
    except Unavailable as error:
        give_up(str(error))


def require_azurerm(version: str) -> Path:
    """A folder for `init -plugin-dir` that holds this version of the provider, and no other."""
    try:
        return _azurerm_mirror(version)
    except Unavailable as error:
        give_up(str(error))


def give_up(reason: str) -> NoReturn:
    """Skip the test, except in CI, where a skip would pass for a proof."""
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def cache_folder() -> Path:
    chosen = os.environ.get("TFMEND_TEST_CACHE")
    return Path(chosen).resolve() if chosen else _DEFAULT_CACHE


def platform_name() -> str:
    """This machine as Terraform names it, such as linux_amd64."""
    machine = platform.machine().lower()
    return f"{platform.system().lower()}_{ {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(machine, machine) }"


# Read at import: tests that change HOME or PATH must still find the same programs.
_DEFAULT_CACHE = platformdirs.user_cache_path("tfmend-tests")
_ENVIRONMENT = dict(os.environ)


def _program(name: str) -> Path:
    installed = _install(PACKAGES[name])
    if isinstance(installed, Path):
        search = os.pathsep.join(str(installed / folder) for folder in ("bin", "Library/bin"))
        found = shutil.which(name, path=search)
    else:
        found = shutil.which(name, path=_ENVIRONMENT.get("PATH"))
    if found is None:
        cause = f"{installed} does not hold it" if isinstance(installed, Path) else installed
        raise Unavailable(f"{name} is missing: {cause}. Install micromamba, or put {name} on PATH.")
    return Path(found)


def _azurerm_mirror(version: str) -> Path:
    mirror = cache_folder() / f"mirror-{version}"
    folder = mirror / AZURERM_SOURCE / version / platform_name()
    if any(folder.glob("terraform-provider-azurerm*")):
        return mirror
    installed = _install(f"terraform-provider-azurerm={version}")
    if not isinstance(installed, Path):
        raise Unavailable(
            f"azurerm {version} is missing: {installed}. Install micromamba, or unpack it into {folder}."
        )
    binary = next(path for path in installed.rglob("terraform-provider-azurerm_*") if path.is_file())
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{mirror}.lock"):
        if not (folder / binary.name).exists():
            (folder / binary.name).hardlink_to(binary.resolve())
    return mirror


@functools.cache
def _install(package: str) -> Path | str:
    """The prefix that holds the package, or the reason why there is none."""
    prefix = cache_folder() / package.replace("=", "-")
    finished = prefix / "installed"
    if finished.exists():
        return prefix
    micromamba = shutil.which("micromamba", path=_ENVIRONMENT.get("PATH"))
    if micromamba is None:
        return "micromamba is not on PATH"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "install.lock"):
        if finished.exists():
            return prefix
        shutil.rmtree(prefix, ignore_errors=True)
        command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(prefix)]
        command += ["--root-prefix", str(cache_folder() / "mamba")]
        command += ["--override-channels", "--channel", "conda-forge", package]
        try:
            subprocess.run(
                command, env=_ENVIRONMENT, capture_output=True, check=True, timeout=_INSTALL_TIMEOUT
            )
        except subprocess.SubprocessError as error:
            detail = (getattr(error, "stderr", None) or b"").decode("utf-8", "replace").strip()
            return f"micromamba could not install {package} ({detail[-300:] or error})"
        finished.touch()
    return prefix


def main() -> None:
    """Fill the cache. What is missing is only named here: the tests that need it skip or fail."""
    steps = [functools.partial(_program, name) for name in PACKAGES]
    steps += [functools.partial(_azurerm_mirror, version) for version in AZURERM_VERSIONS]
    for step in steps:
        try:
            print(step(), flush=True)
        except Unavailable as error:
            print(error, file=sys.stderr)


if __name__ == "__main__":
    main()
