"""What the name of a file or a folder says, and where the paths in a configuration point."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

LOCK_FILE = ".terraform.lock.hcl"
UNIT_FILES = ("terragrunt.hcl", "terragrunt.hcl.json")
MODULE_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")
VAR_SUFFIXES = (".tfvars", ".tfvars.json")
TEST_SUFFIXES = (".tftest.hcl", ".tofutest.hcl", ".tftest.json", ".tofutest.json")
STACK_SUFFIXES = (".tfcomponent.hcl", ".tfstack.hcl")
DEPLOYMENT_SUFFIX = ".tfdeploy.hcl"
SCRIPT_SUFFIXES = (
    "akefile",
    ".mk",
    "ustfile",
    "Taskfile.yml",
    "Taskfile.yaml",
    ".sh",
    ".ps1",
    ".cmd",
    ".bat",
)
# In a path or a name, it stands for a part that the files do not decide.
ANY_TEXT = "\0"
SKIPPED_FOLDERS = frozenset({".git", ".terraform", ".terragrunt-cache"})

_DEFAULT_VAR_FILES = ("terraform.tfvars", "terraform.tfvars.json")
_OVERRIDES = tuple(f"_override{suffix}" for suffix in MODULE_SUFFIXES)
_EXAMPLE_WORDS = frozenset({"example", "sample", "template", "tmpl", "tpl", "dist"})
_TRIAL_FOLDERS = frozenset({"example", "examples", "sample", "samples", "test", "tests"})

_LOCAL_PREFIXES = ("./", "../", ".\\", "..\\")


def fits(pattern: str, text: str) -> bool:
    """Only what comes before the first ANY_TEXT and after the last is compared."""
    if ANY_TEXT not in pattern:
        return pattern == text
    return text.startswith(pattern.partition(ANY_TEXT)[0]) and text.endswith(pattern.rpartition(ANY_TEXT)[2])


def is_override(name: str) -> bool:
    return f"_{name}".endswith(_OVERRIDES)


def module_files(names: Collection[str]) -> list[str]:
    """The files of a folder that load, in the order that they apply."""
    loaded = [name for name in names if name.endswith(MODULE_SUFFIXES) and name[0] != "."]
    # In the usual folder no file hides or overrides another, and the names sort as their bytes do.
    joined = "/".join(loaded)
    if joined.isascii() and ".tofu" not in joined and "override." not in joined:
        return sorted(loaded)
    hidden = {".tf".join(name.rsplit(".tofu", 1)) for name in loaded if name.endswith(MODULE_SUFFIXES[2:])}
    return sorted(set(loaded) - hidden, key=lambda name: (is_override(name), os.fsencode(name)))


def auto_var_files(names: Collection[str]) -> list[str]:
    """The var-files of a folder that load by themselves, weakest first."""
    if not names:
        return []
    automatic = {name for name in names if name.endswith((".auto.tfvars", ".auto.tfvars.json"))}
    return [name for name in _DEFAULT_VAR_FILES if name in names] + sorted(automatic, key=os.fsencode)


@lru_cache(maxsize=1024)
def words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", name.lower()))


def is_example(name: str) -> bool:
    """Whether a var-file is there to be copied or is an editor's leftover, so that nobody runs it."""
    return name.startswith((".#", "._")) or not _EXAMPLE_WORDS.isdisjoint(words(name))


def passed_var_files(var_files: Collection[str], is_module: bool) -> list[str]:
    """Those of a folder's var-files that load only when they are passed."""
    loaded = auto_var_files(var_files) if is_module else ()
    return [name for name in var_files if name not in loaded and not is_example(name)]


def is_trial(folders: Iterable[str]) -> bool:
    """Whether these steps of a path lead to examples or tests, which say nothing of real use."""
    return any(folder.lower().strip("_.") in _TRIAL_FOLDERS for folder in folders)


def is_local(source: str) -> bool:
    return source.startswith(_LOCAL_PREFIXES) or source in (".", "..")


class InstalledPath(NamedTuple):
    """A local source that leads into `.terraform/modules`."""

    # As far as `.terraform`.
    top: str
    # The call that has installed the package, and the module's folder in that.
    key: str
    folder: str

    @property
    def is_own(self) -> bool:
        """Whether it is the calling module that installs the package."""
        return self.top == ".terraform"


def installed_path(source: str) -> InstalledPath | None:
    if ".terraform" not in source or not is_local(source):
        return None
    path = posixpath.normpath(source.replace("\\", "/"))
    found = re.fullmatch(r"((?:.*/)?\.terraform)/modules/([^/]+)/?(.*)", path)
    return InstalledPath(found[1], found[2], found[3] or ".") if found else None


def real_path(path: Path | str) -> Path:
    """Like `Path.resolve`, which raises on a symlink loop before Python 3.13."""
    return Path(os.path.realpath(path))


def as_file_name(text: str) -> str:
    """A path from a file's text, as the system spells it. They differ in a locale that is not UTF-8."""
    return text if text.isascii() else os.fsdecode(text.encode("utf-8", "surrogateescape"))


def source_path(start: Path, source: str) -> str:
    """Where a local source points. As in Terraform, `..` is taken before symlinks are."""
    return os.path.normpath(os.path.join(start, source.replace("\\", "/")))  # noqa: PTH118
