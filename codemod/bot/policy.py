"""What the operator asked of the bot. The command line imports this at start-up, so it stays light."""

from dataclasses import dataclass
from enum import StrEnum


class ForgeKind(StrEnum):
    GITHUB = "github"
    GITLAB = "gitlab"
    AZURE = "azure-devops"
    GITEA = "gitea"


class GroupBy(StrEnum):
    RULE = "rule"
    ROOT = "root"
    REPO = "repo"


DEFAULT_AUTHOR = "tfmend <tfmend@noreply.invalid>"
DEFAULT_MAX_OPEN = 5


@dataclass(frozen=True, slots=True)
class Policy:
    """How pull requests are made, in what no repository can change."""

    # None takes each repository's default branch.
    base: str | None = None
    # The revision that was last applied, as it was typed.
    applied: str | None = None
    labels: tuple[str, ...] = ()
    draft: bool = False
    signoff: bool = False
    author: str = DEFAULT_AUTHOR
    max_open: int = DEFAULT_MAX_OPEN
    dry_run: bool = False


@dataclass(frozen=True, slots=True)
class FleetSelection:
    """Which repositories to visit, and where."""

    # Clone URLs and local checkouts.
    repositories: tuple[str, ...] = ()
    organisations: tuple[str, ...] = ()
    # Shell patterns for an organisation's repositories. One that starts with "!" leaves them out.
    filters: tuple[str, ...] = ()
    # The number of this shard, from 1, and how many there are.
    shard: tuple[int, int] = (1, 1)
    forge: ForgeKind | None = None
    api_url: str | None = None

    @property
    def is_fleet(self) -> bool:
        return len(self.repositories) > 1 or bool(self.organisations)
