"""What the APIs of GitHub and Gitea have in common."""

from collections.abc import Iterator
from typing import Any, ClassVar

from codemod.bot.client import Params
from codemod.bot.errors import BotError, ForgeError
from codemod.bot.forges.base import Forge, Repository, Request, State
from codemod.bot.remote import Remote, url_path


class Hub(Forge):
    # Asks for the largest page.
    page: ClassVar[Params]
    # The field of `head` that keeps the branch's name after it is deleted.
    branch_field: ClassVar[str]

    def edit(self, repository: Repository, request: Request, body: str, *, close: bool = False) -> None:
        changes = {"body": body, "state": "closed"} if close else {"body": body}
        self.client.write("PATCH", f"{self._requests_path(repository)}/{request.number}", changes)

    def repositories(self, organisation: str) -> Iterator[Repository]:
        try:
            items = list(self.client.pages(url_path("orgs", organisation, "repos"), self.page))
        except ForgeError as error:
            if error.status != 404:
                raise
            items = list(self.client.pages(url_path("users", organisation, "repos"), self.page))
        return map(self._repository, items)

    def repository_path(self, remote: Remote) -> str:
        # A link to a page of the repository must not be read as another repository.
        depth = len(self.server.api.segments[:-2]) + 2
        if len(remote.path) < 2 or (remote.is_web and len(remote.path) > depth):
            raise BotError("A clone URL on this forge ends in OWNER/NAME.")
        return url_path("repos", *remote.path[-2:])

    def _repository(self, item: Any) -> Repository:
        return Repository(
            name=item["full_name"],
            id=str(item["id"]),
            api_path=url_path("repos", *item["full_name"].split("/")),
            clone_url=item["clone_url"],
            default_branch=item["default_branch"] or None,
            archived=any(item.get(flag) for flag in ("archived", "disabled", "mirror")),
            fork=bool(item.get("fork")),
        )

    def _requests_path(self, repository: Repository) -> str:
        return f"{repository.api_path}/pulls"

    def _open_items(self, repository: Repository) -> Iterator[Any]:
        return self.client.pages(self._requests_path(repository), {"state": "open", **self.page})

    def _request(self, repository: Repository, item: Any) -> Request | None:
        head = item["head"]
        if str((head["repo"] or {}).get("id")) != repository.id:
            return None
        return Request(
            number=item["number"],
            url=item["html_url"],
            state=State.MERGED if item.get("merged_at") else State(item["state"]),
            branch=head[self.branch_field],
            base=item["base"]["ref"],
            head=head["sha"],
            body=item["body"] or "",
        )
