"""A strict fake of GitHub Enterprise Server's REST API."""

from tests.bot.forges.fake import PAGE_SIZE, FakeForge, Refusal
from tests.bot.forges.front import Reply
from tests.bot.forges.people import TEAM, USERS


class FakeGitHub(FakeForge):
    kind = "github"
    api_path = "/api/v3"
    rate_limit = Reply(403, {"message": "You have exceeded a secondary rate limit."}, {"Retry-After": 90})

    # The token is that of an app, such as GitHub Actions.
    is_app = False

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
            rf"POST {repository}/pulls/(\d+)/requested_reviewers": self._request_review,
            rf"POST {repository}/issues/(\d+)/assignees": self._assign,
            "GET /api/v3/user": self._user,
            "GET /api/v3/user/repos": self._list_own,
            "GET /api/v3/installation/repositories": self._list_installed,
            f"GET {repository}/issues": self._list_issues,
            f"POST {repository}/issues": self._create_issue,
            rf"PATCH {repository}/issues/(\d+)": self._update_issue,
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
            "mirror_url": "https://git.example.com/upstream.git" if repository.mirror else None,
            "has_issues": repository.has_issues,
        }

    def _shown_pull(self, repository, pull):
        source = None if pull.from_fork else self._shown(repository)
        return {
            "number": pull.number,
            "html_url": f"{repository.url.removesuffix('.git')}/pull/{pull.number}",
            "state": "open" if pull.state == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            "title": pull.title,
            "body": pull.body or None,
            "head": {"ref": pull.branch, "label": f"acme:{pull.branch}", "sha": pull.head, "repo": source},
            "base": {"ref": pull.base},
        }

    def _list_repositories(self, call, kind, owner):
        self.parameters(call, "per_page", "page")
        if (kind == "users") != owner.startswith("user"):
            raise Refusal(404, {"message": "Not Found"})
        listed = (r for r in self.repositories if r.owner == owner and not (kind == "users" and r.private))
        return self.linked_page(call, list(map(self._shown, listed)))

    def _list_own(self, call):
        self.parameters(call, "affiliation", "per_page", "page")
        self._user(call)
        return self.linked_page(call, list(map(self._shown, self.repositories)))

    def _list_installed(self, call):
        page = int(self.parameters(call, "per_page", "page").get("page", 1))
        self.require(self.is_app, "only an app has an installation")
        shown = list(map(self._shown, self.repositories))
        listed = shown[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]
        return Reply(200, {"total_count": len(shown), "repositories": listed})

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
        changes = self.fields(call, {}, {"title": str, "body": str, "state": str})
        repository = self._named(name)
        pull = repository.pull(number)
        self.require(len(changes.get("body", "")) <= 65_536, "the body is too long")
        self.require(changes.get("state", "closed") == "closed" and pull.state != "merged", "wrong state")
        pull.title = changes.get("title", pull.title)
        pull.body, pull.state = changes.get("body", pull.body), changes.get("state", pull.state)
        return Reply(200, self._shown_pull(repository, pull))

    def _label(self, call, name, number):
        pull = self._named(name).pull(number)
        pull.labels = sorted({*pull.labels, *self.fields(call, {"labels": list}, {})["labels"]})
        return Reply(200, [{"name": label} for label in pull.labels])

    def _request_review(self, call, name, number):
        wanted = self.fields(call, {}, {"reviewers": list, "team_reviewers": list})
        users, teams = wanted.get("reviewers", []), wanted.get("team_reviewers", [])
        if not (set(users) <= set(USERS) and set(teams) <= {TEAM}):
            raise Refusal(422, {"message": "Reviews may only be requested from collaborators."})
        repository = self._named(name)
        repository.pull(number).reviewers += [*users, *teams]
        return Reply(201, self._shown_pull(repository, repository.pull(number)))

    def _assign(self, call, name, number):
        pull = self._named(name).pull(number)
        pull.assignees += [
            user for user in self.fields(call, {"assignees": list}, {})["assignees"] if user in USERS
        ]
        return Reply(201, {"assignees": [{"login": user} for user in pull.assignees]})

    def _user(self, call):
        if self.is_app:
            raise Refusal(403, {"message": "Resource not accessible by integration"})
        return Reply(200, {"login": "bot"})

    def _shown_issue(self, repository, issue):
        return {
            "number": issue.number,
            "html_url": f"{repository.url.removesuffix('.git')}/issues/{issue.number}",
            "state": issue.state,
            "body": issue.body or None,
            "user": {
                "login": issue.author,
                "type": "Bot" if self.is_app and issue.author == "bot" else "User",
            },
        }

    def _list_issues(self, call, name):
        query = self.parameters(call, "state", "creator", "per_page", "page")
        self.require(query.get("state", "open") in ("open", "closed", "all"), "unknown state")
        repository = self._named(name)
        user = {"login": "bot", "type": "Bot" if self.is_app else "User"}
        items = [
            self._shown_pull(repository, p) | {"pull_request": {}, "user": user} for p in repository.pulls()
        ]
        items += [self._shown_issue(repository, issue) for issue in reversed(repository.issues())]
        items = [item for item in items if query.get("state", "open") in (item["state"], "all")]
        return self.linked_page(
            call, [i for i in items if query.get("creator") in (None, i["user"]["login"])]
        )

    def _create_issue(self, call, name):
        new = self.fields(call, {"title": str}, {"body": str})
        self.require(len(new["body"]) <= 65_536 and len(new["title"]) <= 256, "too long")
        repository = self._named(name)
        if not repository.has_issues:
            raise Refusal(410, {"message": "Issues are disabled for this repo"})
        return Reply(201, self._shown_issue(repository, repository.open_issue(**new, author="bot")))

    def _update_issue(self, call, name, number):
        changes = self.fields(call, {"body": str}, {"state": str})
        self.require(len(changes["body"]) <= 65_536, "the body is too long")
        self.require(changes.get("state", "open") in ("open", "closed"), "unknown state")
        repository = self._named(name)
        issue = repository.issue(number)
        issue.body, issue.state = changes["body"], changes.get("state", issue.state)
        return Reply(200, self._shown_issue(repository, issue))
