"""Says which files git keeps from the repository's readers. Git itself is not run."""

import os
import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from codemod.discovery.ignore_patterns import PatternList, dropped, git_folder
from codemod.syntax import Document, ParseError
from codemod.terraform.config.paths import as_file_name

# A line of .gitattributes that passes files through a filter such as git-crypt, transcrypt or sops.
_ENCRYPTING = r'\s*(?:"([^"]+)"|([^#\s]\S*))\s(?:.*\s)?filter=(?!lfs\b)\S'

_Rules = tuple[tuple[PatternList, ...], tuple[PatternList, ...]]


class GitFiles:
    def __init__(self) -> None:
        # For each folder: the ignore and the filter patterns in force, or None if it is ignored whole.
        self._rules_in = cache(self._read_rules)

    def is_withheld(self, file: Path) -> bool:
        """Whether git ignores the file, or encrypts it."""
        rules = self._rules_in(file.parent)
        return rules is None or any(dropped(lists, file, is_folder=False) for lists in rules)

    def _read_rules(self, folder: Path) -> _Rules | None:
        ignores, attributes = _present(folder, ".gitignore"), _present(folder, ".gitattributes")
        outer: _Rules | None = ((), ())
        if _present(folder, ".git"):
            info = git_folder(folder, _lines) / "info"
            personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))  # noqa: PTH111
            ignores[:0] = [personal / "git" / "ignore", info / "exclude"]
            attributes.append(info / "attributes")
        elif folder.name:
            outer = self._rules_in(folder.parent)
        if outer is None or dropped(outer[0], folder, is_folder=True):
            return None
        if not (ignores or attributes):
            return outer
        ignored = tuple(line for file in ignores for line in _lines(file))
        matches = (re.match(_ENCRYPTING, line) for file in attributes for line in _lines(file))
        encrypted = tuple(match[1] or match[2] for match in matches if match)
        return outer[0] + _patterns(folder, ignored), outer[1] + _patterns(folder, encrypted)


def _present(folder: Path, name: str) -> list[Path]:
    return [folder / name] if os.path.lexists(f"{folder}/{name}") else []


@lru_cache(maxsize=64)
def _patterns(folder: Path, lines: tuple[str, ...]) -> tuple[PatternList, ...]:
    return (PatternList(folder, lines),) if lines else ()


def _lines(path: Path) -> list[str]:
    with suppress(OSError, ValueError, ParseError):
        text = Document.read(path).data.decode("utf-8-sig", "surrogateescape")
        return list(map(as_file_name, text.splitlines()))
    return []
