"""GitLab.com and self-managed GitLab."""

from collections.abc import Collection, Iterator
from typing import Any

from codemod.bot.client import Manners, Params
from codemod.bot.errors import ForgeError
from codemod.bot.forges.base import Draft, Forge, Repository, Request, State
from codemod.bot.remote import Remote, url_path

_PAGE: Params = {"per_page": 100}
# A request is locked while it is being merged.
_STATES = {"opened": State.OPEN, "closed": State.CLOSED, "merged": State.MERGED, "locked": State.MERGED}


class GitLab(Forge):
    body_limit = 1_000_000

    def edit(self, repository: Repository, request: Request, body: str, *, close: bool = False) -> None:
        changes = {"description": body, "state_event": "close"} if close else {"description": body}
        self.client.write("PUT", f"{self._requests_path(repository)}/{request.number}", changes)

    def repositories(self, organisation: str) -> Iterator[Repository]:
        own: Params = {"include_subgroups": "true", "with_shared": "false", **_PAGE}
        try:
            items = list(self.client.pages(url_path("groups", organisation, "projects"), own))
        except ForgeError as error:
            if error.status != 404 or "/" in organisation:
                raise
            items = list(self.client.pages(url_path("users", organisation, "projects"), _PAGE))
        return map(self._repository, items)

    def _manners(self) -> Manners:
        return Manners({"PRIVATE-TOKEN": self.server.token} if self.server.token else {}, {})

    def repository_path(self, remote: Remote) -> str:
        path, under = remote.path, self.server.api.segments[:-2]
        if remote.folder:
            path = path[-2:]
        elif remote.is_web and path[: len(under)] == under:
            path = path[len(under) :]
        return url_path("projects", "/".join(path))

    def _repository(self, item: Any) -> Repository:
        return Repository(
            name=item["path_with_namespace"],
            id=str(item["id"]),
            # By number, since the old name of a project that has moved takes no writes.
            api_path=url_path("projects", str(item["id"])),
            clone_url=item["http_url_to_repo"],
            default_branch=item.get("default_branch"),
            archived=bool(item.get("archived")),
            fork=bool(item.get("forked_from_project")),
        )

    def _requests_path(self, repository: Repository) -> str:
        return f"{repository.api_path}/merge_requests"

    def _open_items(self, repository: Repository) -> Iterator[Any]:
        return self.client.pages(self._requests_path(repository), {"state": "opened", **_PAGE})

    def _past_items(self, repository: Repository, branches: Collection[str]) -> Iterator[Any]:
        for branch in branches:
            params: Params = {"state": "all", "source_branch": branch, **_PAGE}
            yield from self.client.pages(self._requests_path(repository), params)

    def _request(self, repository: Repository, item: Any) -> Request | None:
        if str(item["source_project_id"]) != repository.id:
            return None
        return Request(
            number=item["iid"],
            url=item["web_url"],
            state=_STATES[item["state"]],
            branch=item["source_branch"],
            base=item["target_branch"],
            head=item.get("sha") or "",
            body=item["description"] or "",
        )

    def _payload(self, repository: Repository, draft: Draft) -> dict[str, Any]:
        payload = {
            "source_branch": draft.branch,
            "target_branch": draft.base,
            "title": f"Draft: {draft.title}" if draft.unready else draft.title,
            "description": draft.body,
            "remove_source_branch": True,
        }
        return payload | ({"labels": ",".join(draft.labels)} if draft.labels else {})
