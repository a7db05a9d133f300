"""A strict fake of GitHub Enterprise Server's REST API."""

from tests.bot.forges.fake import FakeForge, Refusal
from tests.bot.forges.front import Reply


class FakeGitHub(FakeForge):
    kind = "github"
    api_path = "/api/v3"
    rate_limit = Reply(403, {"message": "You have exceeded a secondary rate limit."}, {"Retry-After": 90})

    def git_authorizations(self):
        return [self.basic("x-access-token")]

    def turn_away(self, call):
        self.require(call.headers["User-Agent"], "User-Agent is required")
        self.require(call.headers["X-GitHub-Api-Version"] == "2022-11-28", "unknown API version")
        if call.headers["Authorization"] != f"Bearer {self.token}":
            return Reply(401, {"message": "Bad credentials"})
        return None

    def routes(self):
        repository = "/api/v3/repos/([^/]+/[^/]+)"
        return {
            "GET /api/v3/(orgs|users)/([^/]+)/repos": self._list_repositories,
            f"GET {repository}": lambda call, name: Reply(200, self._shown(self._named(name))),
            f"GET {repository}/pulls": self._list,
            f"POST {repository}/pulls": self._create,
            rf"PATCH {repository}/pulls/(\d+)": self._update,
            rf"POST {repository}/issues/(\d+)/labels": self._label,
        }

    def _named(self, name):
        return self.find(lambda repository: f"{repository.owner}/{repository.name}" == name)

    def _shown(self, repository):
        return {
            "id": repository.id,
            "full_name": f"{repository.owner}/{repository.name}",
            "clone_url": repository.url,
            "default_branch": "main",
            "archived": repository.archived,
            "fork": repository.fork,
        }

    def _shown_pull(self, repository, pull):
        source = None if pull.from_fork else self._shown(repository)
        return {
            "number": pull.number,
            "html_url": f"{repository.url.removesuffix('.git')}/pull/{pull.number}",
            "state": "open" if pull.state == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            "body": pull.body or None,
            "head": {"ref": pull.branch, "label": f"acme:{pull.branch}", "sha": pull.head, "repo": source},
            "base": {"ref": pull.base},
        }

    def _list_repositories(self, call, kind, owner):
        self.parameters(call, "per_page", "page")
        if (kind == "users") != owner.startswith("user"):
            raise Refusal(404, {"message": "Not Found"})
        return self.linked_page(call, [self._shown(r) for r in self.repositories if r.owner == owner])

    def _list(self, call, name):
        query = self.parameters(call, "state", "head", "per_page", "page")
        self.require(query.get("state", "open") in ("open", "closed", "all"), "unknown state")
        self.require(":" in query.get("head", ":"), "head is ignored without its owner")
        repository = self._named(name)
        pulls = (self._shown_pull(repository, pull) for pull in reversed(repository.pulls()))
        pulls = (pull for pull in pulls if query.get("state", "open") in (pull["state"], "all"))
        return self.linked_page(call, [p for p in pulls if query.get("head") in (None, p["head"]["label"])])

    def _create(self, call, name):
        new = self.fields(call, {"head": str, "base": str, "title": str}, {"body": str, "draft": bool})
        self.require(len(new.get("body", "")) <= 65_536 and len(new["title"]) <= 256, "too long")
        repository = self._named(name)
        errors = [{"resource": "PullRequest", "message": f"A pull request already exists for {new['head']}."}]
        duplicate = Refusal(422, {"message": "Validation Failed", "errors": errors})
        pull = self.add_pull(repository, new.pop("head"), new.pop("base"), duplicate, **new)
        return Reply(201, self._shown_pull(repository, pull))

    def _update(self, call, name, number):
        changes = self.fields(call, {}, {"body": str, "state": str})
        repository = self._named(name)
        pull = repository.pull(number)
        self.require(len(changes.get("body", "")) <= 65_536, "the body is too long")
        self.require(changes.get("state", "closed") == "closed" and pull.state != "merged", "wrong state")
        pull.body, pull.state = changes.get("body", pull.body), changes.get("state", pull.state)
        return Reply(200, self._shown_pull(repository, pull))

    def _label(self, call, name, number):
        pull = self._named(name).pull(number)
        pull.labels = sorted({*pull.labels, *self.fields(call, {"labels": list}, {})["labels"]})
        return Reply(200, [{"name": label} for label in pull.labels])
