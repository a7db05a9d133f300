"""The layout of golden cases: ROOT/RULE/CASE/{input/, applied/, options, expected.patch, expected.txt}."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Case:
    folder: Path

    def __str__(self) -> str:
        return f"{self.rule}/{self.folder.name}"

    @property
    def rule(self) -> str:
        return self.folder.parent.name

    @property
    def expected_patch(self) -> Path:
        """Absent when nothing may change."""
        return self.folder / "expected.patch"

    @property
    def expected_findings(self) -> Path:
        """What `tfmend check` prints, but for the summary."""
        return self.folder / "expected.txt"

    @property
    def arguments(self) -> list[str]:
        """The words of `options`, for a run in input/. Unless they hold a --select, the rule is selected."""
        options = self.folder / "options"
        words = shlex.split(options.read_text("utf-8"), comments=True) if options.exists() else []
        return words if _has_option(words, "--select") else ["--select", self.rule, *words]

    @property
    def applied(self) -> Path:
        """If it exists, its files take the place of those of input/ in HEAD."""
        return self.folder / "applied"

    @property
    def has_history(self) -> bool:
        return self.applied.is_dir() or _has_option(self.arguments, "--applied")


def _has_option(words: Iterable[str], option: str) -> bool:
    return any(word.partition("=")[0] == option for word in words)


def find_cases(root: Path) -> list[Case]:
    return [Case(folder.absolute()) for folder in sorted(root.glob("[!.]*/[!.]*")) if folder.is_dir()]


def missing_cases(cases: Iterable[Case], rules: Iterable[str]) -> list[str]:
    """What is lacking for each rule to have a case that changes and one that must not."""
    present = {(case.rule, case.expected_patch.exists()) for case in cases}
    return [
        f"{rule} has no case that {'changes' if changes else 'must not change'}"
        for rule in rules
        for changes in (True, False)
        if (rule, changes) not in present
    ]
