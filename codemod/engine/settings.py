"""What the user asked for, from tfmend.toml and the command line. Plain data, with absolute paths."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from codemod.engine.conventions import Conventions
from codemod.engine.results import FindingKey

# In `select`, stands for every rule without naming any.
ALL = "all"


@dataclass(frozen=True, slots=True)
class Fetching:
    """`--fetch-modules`."""

    # None takes terraform or tofu from PATH.
    program: Path | None = None
    # Opens a listener, which hears how many downloads of how many are done.
    progress: Callable[[], AbstractContextManager[Callable[[int, int], None] | None]] = nullcontext
    # Why each download has failed. A command may run the engine several times, and tries each once.
    failures: dict[str, str] = field(default_factory=dict, compare=False)


class Overrides(NamedTuple):
    """The shared command-line options. They outrank tfmend.toml; `ignore` and `exclude` add to it."""

    config: Path | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    var_files: tuple[Path, ...] = ()
    unsafe_fixes: bool | None = None
    azurerm_version: str | None = None
    applied: str | None = None
    jobs: int | None = None
    fetching: Fetching | None = None
    # For a repository that is not trusted: its files cannot make the run read outside this folder.
    boundary: Path | None = None


class Patterns(NamedTuple):
    """Patterns in the manner of .gitignore, and the folder that they start from."""

    base: Path
    patterns: tuple[str, ...]


class KnownFindings(Protocol):
    def holds(self, key: FindingKey, fix_files: Iterable[Path]) -> bool: ...


@dataclass(frozen=True, repr=False, slots=True)
class Settings:
    # The tfmend.toml that was read.
    source: Path | None = None
    # Empty selects every rule.
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[Patterns, ...] = ()
    # The rules to silence in the files that match.
    per_path_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    # From --var-file: used together, in this order.
    var_files: tuple[Path, ...] = ()
    # For each root, its configurations: each is a set of files that are used together.
    root_var_files: Mapping[Path, tuple[tuple[Path, ...], ...]] = field(default_factory=dict)
    rule_options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The `[[custom-rules]]` tables, as they were written.
    custom_rules: tuple[Mapping[str, Any], ...] = ()
    unsafe_fixes: bool = False
    provider_versions: Mapping[str, str] = field(default_factory=dict)
    # The `[pr]` table.
    conventions: Conventions = field(default_factory=Conventions)
    # The git revision that was last applied.
    applied: str | None = None
    # Its commit, where git does not know it by that name.
    applied_commit: str | None = None
    # The files that an earlier round of this run has edited on disk, as the user left them.
    as_left: Mapping[Path, bytes] = field(default_factory=dict)
    # Only what the changes since this git revision reach is checked.
    since: str | None = None
    baseline: KnownFindings | None = None
    # None uses every core.
    jobs: int | None = None
    boundary: Path | None = None
    # Only the command line turns it on.
    fetching: Fetching | None = None
    # With --strict, a module call that was not read fails the run.
    strict_modules: bool = False
    # Where the report will go. A run that reads this file is refused.
    output_file: Path | None = None
