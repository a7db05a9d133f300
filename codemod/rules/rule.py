"""What a rule is, and how a package offers its rules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from codemod.rules.finding import Finding, Harm
from codemod.terraform import Knowledge

if TYPE_CHECKING:
    from codemod.rules.context import Context
    from codemod.rules.upgrades import Hop


@dataclass(frozen=True, slots=True)
class Documentation:
    """The text of `tfmend explain` and of the rule reference."""

    summary: str
    cause: str = ""
    edit: str = ""
    effect: str = ""
    # A few lines of diff.
    example: str = ""
    link: str = ""
    versions: str = "all"


@dataclass(frozen=True, slots=True)
class Option:
    """A setting under `[rules.NAME]` in tfmend.toml. The first choice is the default."""

    description: str
    choices: tuple[str, ...]


class Transform(ABC):
    """A rule in Python. Give it a `name` and a `doc`, and write `check`."""

    name: str
    doc: Documentation
    harm: Harm = Harm.NOISE
    options: Mapping[str, Option] = {}
    # The rule runs only where a file holds one of these words. With none it runs everywhere.
    keywords: tuple[str, ...] = ()
    # The words that it seeks in other projects. Discovery notes them, which saves a second search.
    keywords_elsewhere: tuple[str, ...] = ()
    # The rule has nothing to say without `--plan`.
    needs_plan: bool = False
    # The rule runs only where `--select` or `select` names it.
    opt_in: bool = False
    # A few words for the comment above the paths that the rule ignores. Without them, no comment.
    why_ignored: str = ""

    @abstractmethod
    def check(self, context: Context) -> Iterable[Finding]:
        """Yield the findings in one project: a set of modules that call one another."""


@dataclass(frozen=True, slots=True)
class Plugin:
    """The object behind a `tfmend.transforms` entry point. A single transform serves as well."""

    transforms: Sequence[Transform]
    knowledge: Knowledge = field(default_factory=Knowledge)
    # Loads the hops of `tfmend upgrade`, which no other command needs.
    upgrades: Callable[[], Sequence[Hop]] = tuple
