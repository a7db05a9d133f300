"""The command that applies the fixes which a run has held back."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from codemod.cli.options import RunOptions
from codemod.engine import Remedy
from codemod.plan import looks_secret


@dataclass(frozen=True, slots=True)
class Rerun:
    """What the user typed, but for how the results are shown and how many processes work."""

    command: str
    paths: Sequence[Path] | None
    options: RunOptions
    # The command's own options.
    more: Sequence[str] = ()

    def spelt(self, remedy: Remedy, rules: Sequence[str]) -> str:
        options = {
            Remedy.APPLIED: replace(self.options, applied="HEAD"),
            Remedy.SELECT: replace(self.options, select=[",".join(rules)]),
            Remedy.UNSAFE_FIXES: replace(self.options, unsafe_fixes=True),
        }[remedy]
        paths = (f".{os.sep}{path}" if str(path).startswith("-") else str(path) for path in self.paths or ())
        typed = ["tfmend", self.command, *paths, *self.more, *_words(options)]
        words = ["NOT-SHOWN" if looks_secret(word) else word for word in typed]
        if os.name == "nt":
            from subprocess import list2cmdline

            return list2cmdline(words)
        return shlex.join(words)


def given(flag: str, *values: object) -> list[str]:
    """The option once for each value that it has."""
    return [word for value in values if value is not None for word in (flag, str(value))]


def _words(options: RunOptions) -> Iterator[str]:
    yield from given("--config", options.config)
    yield from given("--plan", *options.plans or ())
    yield from given("--var-file", *options.var_files or ())
    yield from given("--azurerm-version", options.azurerm_version)
    yield from given("--exclude", *options.exclude or ())
    yield from given("--ignore", *options.ignore or ())
    yield from given("--select", *options.select or ())
    yield from given("--applied", options.applied)
    if options.unsafe_fixes is not None:
        yield "--unsafe-fixes" if options.unsafe_fixes else "--no-unsafe-fixes"
