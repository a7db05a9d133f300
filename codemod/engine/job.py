"""The work of one run: the job that all projects share, and a task for each."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemod.discovery import PathPatterns
from codemod.discovery.probes import Keywords
from codemod.edit import FileChange
from codemod.engine.paths import relative
from codemod.engine.registry import Registry, Rule, available, select_rules
from codemod.engine.results import FindingKey, Outcome, ReportedFinding
from codemod.engine.settings import ALL, Settings
from codemod.plan import Plan
from codemod.rules.applied.revisions import Revisions
from codemod.rules.repository import CODE_WORDS, Known, Repositories
from codemod.rules.rule import Transform
from codemod.terraform import Model, Project

Ask = Callable[[ReportedFinding, Sequence[FileChange]], bool]


class Task(NamedTuple):
    project: Project
    # Those of the job's plans that came from it, by position.
    plans: tuple[int, ...] = ()


@dataclass(eq=False, repr=False)
class Job:
    settings: Settings
    plans: Sequence[tuple[Path | None, Plan]]
    transforms: Sequence[Transform] | None
    accept: Collection[FindingKey] | Ask | None
    # The files that were given as PATH.
    named_files: frozenset[Path]
    # Messages name files from here.
    base: Path
    # Works on each project in place of the loop that fixes what the rules find.
    check: "Callable[[Job, Task], Outcome] | None" = None
    known: Known | None = None

    def __reduce__(self) -> tuple[type["Job"], tuple[object, ...]]:
        # A worker loads the installed rules for itself: they need not be picklable.
        return Job, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def registry(self) -> Registry:
        return available(self.settings)

    @cached_property
    def revisions(self) -> Revisions:
        return Revisions(self.settings.applied, self.settings.applied_commit)

    @cached_property
    def repositories(self) -> Repositories:
        settings = self.settings
        return Repositories(
            self.registry.knowledge, settings.boundary, settings.root_var_files, self.revisions, self.known
        )

    @cached_property
    def selected(self) -> tuple[Rule, ...]:
        return select_rules(self.settings, self.registry, self.transforms)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The selected rules that can have something to say."""
        return tuple(rule for rule in self.selected if self.plans or not rule.transform.needs_plan)

    def applying(self, mentioned: frozenset[str], *, has_plan: bool) -> list[Rule]:
        """The rules that can have something to say of a project. Many projects mention the same words."""
        if (key := (mentioned, has_plan)) not in self._applying:
            self._applying[key] = [rule for rule in self.rules if rule.applies(mentioned, has_plan=has_plan)]
        return self._applying[key]

    @cached_property
    def _applying(self) -> dict[tuple[frozenset[str], bool], list[Rule]]:
        return {}

    def sought(self) -> set[str]:
        """The words that tell which rules apply, and which modules call a known registry module."""
        holders: list[Rule | Model] = [*self.rules, *self.registry.knowledge.models]
        return {word for holder in holders for word in holder.keywords}

    def sought_around(self) -> set[str]:
        """The words that tell which other projects may bear on a fix."""
        return {*CODE_WORDS, *(word for rule in self.rules for word in rule.transform.keywords_elsewhere)}

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.sought())

    def ignores(self, rule: str, path: Path) -> bool:
        return any(
            (rule in names or ALL in names) and patterns.matches(path) for patterns, names in self._ignores
        )

    def excludes(self, path: Path) -> bool:
        return any(patterns.matches(path) for patterns in self._exclusions)

    def name(self, path: Path) -> str:
        return relative(path, self.base)

    @cached_property
    def _ignores(self) -> list[tuple[PathPatterns, tuple[str, ...]]]:
        return [
            (PathPatterns(each.base, each.patterns), names) for each, names in self.settings.per_path_ignores
        ]

    @cached_property
    def _exclusions(self) -> list[PathPatterns]:
        return [PathPatterns(each.base, each.patterns) for each in self.settings.exclude]
