"""The entry point for pre-commit, which names files. A fix may land anywhere in their modules."""

import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from codemod.cli import main

_MODULE_FILES = ("*.tf", "*.tofu", "*.tf.json", "*.tofu.json", "terragrunt.hcl")
_VAR_FILES = ("*.tfvars", "*.tfvars.json")
_TAKE_A_FILE = ("--var-file", "--exclude")


def run_hook() -> int:
    return main(with_modules(sys.argv[1:]))


def with_modules(arguments: Sequence[str]) -> list[str]:
    """The files stay, so that a commit of excluded files alone is no error."""
    words = pairwise(arguments)
    files = [Path(word) for previous, word in words if previous not in _TAKE_A_FILE and _is_input(word)]
    modules = (_module_of(folder) for folder in dict.fromkeys(file.parent for file in files))
    return [*arguments, *dict.fromkeys(str(module) for module in modules if module)]


def _is_input(word: str) -> bool:
    return not word.startswith("-") and any(map(Path(word).match, (*_MODULE_FILES, *_VAR_FILES)))


def _module_of(folder: Path) -> Path | None:
    """Var-files are often kept in a folder below their root."""
    for candidate in (folder, *folder.parents):
        if any(any(candidate.glob(pattern)) for pattern in _MODULE_FILES):
            return candidate
    return None
