"""Other programs' opinions of a fix: git, two HCL parsers, and `fmt`."""

import os
import subprocess
import warnings
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path

from codemod.edit import unified_diff
from codemod.testing.commands import git

# A folder's files, by relative name.
PlainTree = Mapping[str, bytes]

_PARSERS = {"pygohcl": "pygohcl", "python-hcl2": "hcl2"}
_TIMEOUT_SECONDS = 120


def git_apply(patch: bytes, folder: Path) -> None:
    git(folder, "apply", stdin=patch)


def unreadable(before: PlainTree, after: PlainTree) -> list[str]:
    """Complaints about changed files that a parser could read before."""
    return [
        f"{parser} cannot read the fixed {name}: {failure}"
        for parser, loads in _parsers()
        for name in _changed_hcl(before, after)
        if (failure := _failure(loads, after[name])) and not _failure(loads, before.get(name, b""))
    ]


def spoiled_formatting(formatter: Path, before: PlainTree, after: PlainTree, scratch: Path) -> list[str]:
    """Complaints about changed files that `fmt` would have left alone before."""
    names = _changed_hcl(before, after)
    if not names:
        return []
    scratch.mkdir()
    for number, name in enumerate(names):
        (scratch / f"{number}-before.tf").write_bytes(before.get(name, b""))
        (scratch / f"{number}-after.tf").write_bytes(after[name])
    result = subprocess.run(
        [formatter, "fmt", "-no-color"],
        cwd=scratch,
        env={**os.environ, "CHECKPOINT_DISABLE": "1"},
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
    )
    if result.returncode:
        return [f"fmt failed:\n{result.stderr.decode('utf-8', 'replace')}"]
    return [
        f"{name} was fmt-clean, and fmt would now change it:\n{patch.decode('utf-8', 'replace')}"
        for number, name in enumerate(names)
        if (scratch / f"{number}-before.tf").read_bytes() == before.get(name, b"")
        and (patch := unified_diff(name, after[name], (scratch / f"{number}-after.tf").read_bytes()))
    ]


def _changed_hcl(before: PlainTree, after: PlainTree) -> list[str]:
    return [name for name in sorted(after) if after[name] != before.get(name) and not name.endswith(".json")]


def _parsers() -> Iterator[tuple[str, Callable[[str], object]]]:
    for parser, module in _PARSERS.items():
        try:
            yield parser, import_module(module).loads
        except ImportError:
            message = f"{parser} is not installed, so it did not check the fixed files: pip install {parser}"
            warnings.warn(message, stacklevel=1)


def _failure(loads: Callable[[str], object], data: bytes) -> str | None:
    try:
        loads(data.decode("utf-8", "replace"))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None
