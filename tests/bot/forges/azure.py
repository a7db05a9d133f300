"""A strict fake of Azure DevOps's Git API, with one collection named "org". An owner is a project."""

from tests.bot.forges.azure_boards import IDENTITIES, WORK_ITEMS, Boards
from tests.bot.forges.fake import PAGE_SIZE, FakeForge, Refusal
from tests.bot.forges.front import Reply

_STATUSES = {"open": "active", "closed": "abandoned", "merged": "completed"}
_HEADS = "refs/heads/"


class FakeAzure(FakeForge):
    kind = "azure-devops"
    api_path = "/org"
    closes_with_branch = False
    # Those that exist, if the token may create none.
    only_labels = None
    rate_limit = Reply(429, {"message": "TF400733: The request has been canceled."}, {"Retry-After": 90})

    def web_path(self, owner, name):
        return f"/org/{owner}/_git/{name}"

    def git_authorizations(self):
        return [self.basic(""), f"Bearer {self.token}"]

    def turn_away(self, call):
        self.require(call.query.get("api-version") in ("6.0", "7.0", "7.1"), "api-version is required")
        if call.headers["Authorization"] in self.git_authorizations():
            return None
        return Reply(203, b"<html><title>Sign In</title></html>", {"Content-Type": "text/html"})

    def routes(self):
        repository = "/org/([^/]+)/_apis/git/repositories/([^/]+)"
        return {
            "GET /org/([^/]*)/?_apis/git/repositories": self._list_repositories,
            f"GET {repository}": lambda call, *name: Reply(200, self._shown(self._named(*name))),
            f"GET {repository}/pullrequests": self._list,
            f"POST {repository}/pullrequests": self._create,
            rf"GET {repository}/pullrequests/(\d+)": self._get,
            rf"PATCH {repository}/pullrequests/(\d+)": self._update,
            rf"PUT {repository}/pullrequests/(\d+)/reviewers/([^/]+)": self._add_reviewer,
            rf"POST {repository}/pullrequests/(\d+)/labels": self._label,
            **Boards(self).routes(),
        }

    def _named(self, project, name):
        return self.find(lambda r: r.owner == project and name in (r.name, self._shown(r)["id"]))

    def _shown(self, repository):
        shown = {
            "id": f"00000000-0000-0000-0000-{repository.id:012}",
            "name": repository.name,
            "project": {"name": repository.owner},
            "remoteUrl": repository.url.replace("://", "://org@"),
            "isDisabled": repository.archived,
        }
        shown |= {"isFork": True} if repository.fork else {}
        return shown | ({"defaultBranch": "refs/heads/main"} if repository.branches() else {})

    def _shown_pull(self, pull, longest=None):
        shown = {
            "pullRequestId": pull.number,
            "title": pull.title,
            "status": _STATUSES[pull.state],
            "sourceRefName": _HEADS + pull.branch,
            "targetRefName": _HEADS + pull.base,
            "lastMergeSourceCommit": {"commitId": pull.head},
        }
        shown |= {"description": pull.body[:longest]} if pull.body else {}
        return shown | ({"forkSource": {"name": _HEADS + pull.branch}} if pull.from_fork else {})

    def _description(self, text):
        self.require(len(text.encode("utf-16-le")) <= 8000, "the description is too long")
        return text

    def _branch(self, ref):
        self.require(ref.startswith(_HEADS), f"TF401398: {ref} is not a full name")
        return ref.removeprefix(_HEADS)

    def _list_repositories(self, call, project):
        self.parameters(call, "api-version")
        shown = [
            self._shown(repository) for repository in self.repositories if project in ("", repository.owner)
        ]
        return Reply(200, {"count": len(shown), "value": shown})

    def _list(self, call, *name):
        status, source = "searchCriteria.status", "searchCriteria.sourceRefName"
        query = self.parameters(call, "api-version", status, source, "$top", "$skip")
        self.require(query.get(status, "active") in (*_STATUSES.values(), "all"), "unknown status")
        pulls = (self._shown_pull(pull, 400) for pull in reversed(self._named(*name).pulls()))
        pulls = (pull for pull in pulls if query.get(status, "active") in (pull["status"], "all"))
        pulls = [pull for pull in pulls if query.get(source) in (None, pull["sourceRefName"])]
        page = pulls[int(query.get("$skip", 0)) :][:PAGE_SIZE]
        return Reply(200, {"count": len(page), "value": page})

    def _get(self, call, project, name, number):
        return Reply(200, self._shown_pull(self._named(project, name).pull(number)))

    def _create(self, call, *name):
        required = {"sourceRefName": str, "targetRefName": str, "title": str}
        optional = {"description": str, "isDraft": bool, "labels": list, "workItemRefs": list}
        new = self.fields(call, required, optional)
        labels = sorted(self._tag(label["name"]) for label in new.get("labels", ()))
        links = [link["id"] for link in new.get("workItemRefs", ())]
        self.require(all(isinstance(link, str) for link in links), "the id of a ResourceRef is a string")
        if not set(map(int, links)) <= WORK_ITEMS.keys():
            raise Refusal(404, {"message": "TF401232: Work item does not exist."})
        self.require(len(new["title"]) <= 400, "the title is too long")
        pull = self.add_pull(
            self._named(*name),
            self._branch(new["sourceRefName"]),
            self._branch(new["targetRefName"]),
            Refusal(409, {"message": "TF401179: It exists.", "typeKey": "GitPullRequestExistsException"}),
            title=new["title"],
            body=self._description(new.get("description", "")),
            draft=new.get("isDraft", False),
            work_items=list(map(int, links)),
            labels=labels,
        )
        return Reply(201, self._shown_pull(pull))

    def _update(self, call, project, name, number):
        changes = self.fields(call, {}, {"title": str, "description": str, "status": str})
        pull = self._named(project, name).pull(number)
        self.require(changes.get("status", "abandoned") == "abandoned", "wrong status")
        if pull.state != "open":
            raise Refusal(400, {"message": "TF401181: The pull request cannot be edited due to its state."})
        pull.body = self._description(changes.get("description", pull.body))
        pull.title = changes.get("title", pull.title)
        if "status" in changes:
            pull.state = "closed"
        return Reply(200, self._shown_pull(pull))

    def _tag(self, name):
        if self.only_labels is not None and name not in self.only_labels:
            raise Refusal(403, {"message": "TF401289: The user does not have permissions to create tags."})
        return name

    def _label(self, call, project, name, number):
        label = self._tag(self.fields(call, {"name": str}, {})["name"])
        pull = self._named(project, name).pull(number)
        pull.labels = sorted({*pull.labels, label})
        return Reply(200, {"name": label, "active": True})

    def _add_reviewer(self, call, project, name, number, identity):
        self.require(self.fields(call, {"vote": int}, {"id": str})["vote"] == 0, "the bot votes for another")
        if identity not in IDENTITIES:
            raise Refusal(400, {"message": "The identity could not be found."})
        self._named(project, name).pull(number).reviewers.append(IDENTITIES[identity])
        return Reply(200, {"id": identity, "vote": 0})
