"""One adapter for each forge."""

from codemod.bot.client import Clock
from codemod.bot.forges.azure import AzureDevOps
from codemod.bot.forges.base import Forge, ForgeRepository, NewRequest, Request, RequestState
from codemod.bot.forges.gitea import Gitea
from codemod.bot.forges.github import GitHub
from codemod.bot.forges.gitlab import GitLab
from codemod.bot.policy import ForgeKind
from codemod.bot.servers import Server

ADAPTERS: dict[ForgeKind, type[Forge]] = {
    ForgeKind.GITHUB: GitHub,
    ForgeKind.GITLAB: GitLab,
    ForgeKind.AZURE: AzureDevOps,
    ForgeKind.GITEA: Gitea,
}


def connect(server: Server, clock: Clock) -> Forge:
    return ADAPTERS[server.kind](server, clock)
