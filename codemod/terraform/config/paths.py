"""Where the paths in a configuration point."""

import os
from pathlib import Path

_LOCAL_PREFIXES = ("./", "../", ".\\", "..\\")


def is_local(source: str) -> bool:
    return source.startswith(_LOCAL_PREFIXES) or source in (".", "..")


def real_path(path: Path | str) -> Path:
    """Like `Path.resolve`, which raises on a symlink loop before Python 3.13."""
    return Path(os.path.realpath(path))


def as_file_name(text: str) -> str:
    """A path from a file's text, as the system spells it. They differ in a locale that is not UTF-8."""
    return text if text.isascii() else os.fsdecode(text.encode("utf-8", "surrogateescape"))


def source_path(start: Path, source: str) -> str:
    """Where a local source points. As in Terraform, `..` is taken before symlinks are."""
    return os.path.normpath(os.path.join(start, source.replace("\\", "/")))  # noqa: PTH118
