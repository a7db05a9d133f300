"""Azure DevOps Services and Server. The API's URL is the host, or a collection on it."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from codemod.bot.client import Manners, Params
from codemod.bot.errors import BotError
from codemod.bot.forges.base import Forge, Name, NewRequest, Repository, Request, RequestState
from codemod.bot.remote import AZURE_HOST, Remote, reported_remote, url_path

_HEADS = "refs/heads/"
_REPOSITORIES = ("_apis", "git", "repositories")
_STATES = {"active": RequestState.OPEN, "abandoned": RequestState.CLOSED, "completed": RequestState.MERGED}


class AzureDevOps(Forge):
    body_limit = 4_000

    def git_authorization(self) -> str:
        token = self.server.token
        is_jwt = token.startswith("eyJ") and token.count(".") == 2
        if is_jwt or self.server.token_source == "SYSTEM_ACCESSTOKEN":
            return f"Bearer {token}"
        return super().git_authorization()

    def edit(self, repository: Repository, request: Request, body: str, *, close: bool = False) -> None:
        changes = {"description": body, "status": "abandoned"} if close else {"description": body}
        self.client.write("PATCH", f"{self._requests_path(repository)}/{request.number}", changes)

    def repositories(self, organisation: str) -> Iterator[Repository]:
        scope = organisation.split("/")
        if self.server.api.segments[-1:] == (scope[0],):
            del scope[0]
        items = self.client.get(url_path(*scope, *_REPOSITORIES))["value"]
        # A project may have its collection's name, and is then the narrower reading.
        namesakes = [] if scope else [item for item in items if _project_of(item) == organisation]
        for item in namesakes or items:
            project = _project_of(item)
            further = [project] if project and project.lower() != "".join(scope[-1:]).lower() else []
            yield self._repository(item, (*scope, *further, item["name"]))

    def _manners(self) -> Manners:
        headers = {"X-TFS-FedAuthRedirect": "Suppress"}
        if self.server.token:
            headers["Authorization"] = self.git_authorization()
        version = os.environ.get("TFMEND_AZURE_API_VERSION") or "7.1"
        return Manners(headers, {"api-version": version}, sign_in_statuses=(203, 302))

    def names(self, remote: Remote) -> list[Name]:
        collection, last = self.server.api.segments, remote.path[-1:]
        if remote.folder:
            return [tuple(part for part in remote.path if part != "_git")[-2 if collection else -3 :]]
        if remote.path[-2:-1] not in (("_git",), ("_ssh",)):
            raise BotError("A clone URL on Azure DevOps ends in PROJECT/_git/NAME.")
        if [part.lower() for part in remote.path[: len(collection)]] != [part.lower() for part in collection]:
            raise BotError(f"It is not in the collection {self.server.api.url}.")
        project = remote.path[len(collection) : -2]
        if project or remote.host == AZURE_HOST:
            return [project + last]
        # Either the project has the repository's name, or the API's URL names it.
        return [last + last, last]

    def repository_path(self, name: Name) -> str:
        return url_path(*name[:-1], *_REPOSITORIES, name[-1])

    def _repository(self, item: Any, name: Name) -> Repository:
        project, api = name[:-1], self.server.api
        return Repository(
            name="/".join((_project_of(item) or "".join(project[-1:]), name[-1])),
            id=item["id"],
            api_path=self.repository_path((*project, item["id"])),
            reported=reported_remote(item.get("remoteUrl")),
            home=api.at(*api.segments, *project, "_git", name[-1]),
            default_branch=(item.get("defaultBranch") or "").removeprefix(_HEADS) or None,
            archived=bool(item.get("isDisabled")),
            fork=bool(item.get("isFork")),
        )

    def _requests_path(self, repository: Repository) -> str:
        return f"{repository.api_path}/pullrequests"

    def _search(self, repository: Repository, criteria: Params) -> Iterator[Any]:
        def fetch(_page: int, seen: int) -> Any:
            params = {**criteria, "$top": 100, "$skip": seen}
            return self.client.get(self._requests_path(repository), params)["value"]

        return self.client.counted_pages(fetch)

    def _open_items(self, repository: Repository) -> Iterator[Any]:
        return self._search(repository, {"searchCriteria.status": "active"})

    def _past_items(self, repository: Repository, branches: Collection[str]) -> Iterator[Any]:
        for branch in branches:
            criteria = {"searchCriteria.status": "all", "searchCriteria.sourceRefName": _HEADS + branch}
            yield from self._search(repository, criteria)

    def _identify(self, repository: Repository, item: Any) -> tuple[int, str | None]:
        number = item["pullRequestId"]
        return number, f"{repository.home.url}/pullrequest/{number}"

    def _request(self, repository: Repository, item: Any) -> Request | None:
        if item.get("forkSource"):
            return None
        return Request(
            *self._identify(repository, item),
            state=_STATES[item["status"]],
            branch=item["sourceRefName"].removeprefix(_HEADS),
            base=item["targetRefName"].removeprefix(_HEADS),
            head=(item.get("lastMergeSourceCommit") or {}).get("commitId", ""),
            body=item.get("description") or "",
        )

    def _whole(self, repository: Repository, request: Request) -> Request:
        item = self.client.get(f"{self._requests_path(repository)}/{request.number}")
        return replace(request, body=item.get("description") or "")

    def _payload(self, new: NewRequest) -> dict[str, Any]:
        return {
            "sourceRefName": _HEADS + new.branch,
            "targetRefName": _HEADS + new.base,
            "title": new.title,
            "description": new.body,
            "isDraft": new.is_draft,
            "labels": [{"name": name} for name in new.labels],
        }


def _project_of(item: Any) -> str:
    return str(item.get("project", {}).get("name", ""))
