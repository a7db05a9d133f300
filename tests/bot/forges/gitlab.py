"""A strict fake of GitLab's REST API."""

import re

from tests.bot.forges.fake import FakeForge, Refusal
from tests.bot.forges.front import Reply
from tests.bot.forges.people import USERS


class FakeGitLab(FakeForge):
    kind = "gitlab"
    api_path = "/api/v4"
    # For so many more calls, it has not seen the branch that was pushed.
    lag = 0
    rate_limit = Reply(429, b"Retry later\n", {"Retry-After": 90})

    def git_authorizations(self):
        return [self.basic("oauth2")]

    def turn_away(self, call):
        return (
            None
            if call.headers["PRIVATE-TOKEN"] == self.token
            else Reply(401, {"message": "401 Unauthorized"})
        )

    def routes(self):
        requests = r"/api/v4/projects/(\d+)/merge_requests"
        issues = r"/api/v4/projects/(\d+)/issues"
        return {
            "GET /api/v4/(groups|users)/([^/]+)/projects": self._list_projects,
            "GET /api/v4/projects/([^/]+)": lambda call, name: Reply(200, self._shown(self._named(name))),
            f"GET {requests}": self._list,
            f"POST {requests}": self._create,
            rf"PUT {requests}/(\d+)": self._update,
            "GET /api/v4/users": self._find_user,
            f"GET {issues}": self._list_issues,
            f"POST {issues}": self._create_issue,
            rf"PUT {issues}/(\d+)": self._update_issue,
        }

    def _named(self, name):
        return self.find(lambda project: name in (f"{project.owner}/{project.name}", str(project.id)))

    def _shown(self, project):
        shown = {
            "id": project.id,
            "path_with_namespace": f"{project.owner}/{project.name}",
            "http_url_to_repo": project.url,
            "default_branch": "main" if project.branches() else None,
            "archived": project.archived,
            "issues_access_level": "enabled" if project.has_issues else "disabled",
        }
        shown["mirror"] = project.mirror
        for feature in ("repository", "merge_requests"):
            shown[f"{feature}_access_level"] = "disabled" if feature in project.disabled else "enabled"
        return shown | ({"forked_from_project": {"id": 999}} if project.fork else {})

    def _shown_pull(self, project, pull):
        return {
            "id": 7000 + pull.number,
            "iid": pull.number,
            "web_url": f"{project.url.removesuffix('.git')}/-/merge_requests/{pull.number}",
            "state": "opened" if pull.state == "open" else pull.state,
            "description": pull.body or None,
            "source_project_id": 999 if pull.from_fork else project.id,
            "source_branch": pull.branch,
            "target_branch": pull.base,
            "sha": pull.head,
            "title": pull.title,
            "reviewers": [{"username": user} for user in pull.reviewers],
            "assignees": [{"username": user} for user in pull.assignees],
        }

    def _description(self, text):
        self.require(len(text) <= 1_048_576, "the description is too long")
        self.require(not re.search(r"^/\w", text.replace("\r", ""), re.MULTILINE), "a quick action would run")
        return text.strip()

    def _list_projects(self, call, kind, owner):
        query = self.parameters(call, "include_subgroups", "with_shared", "per_page", "page")
        if (kind == "users") != owner.startswith("user"):
            raise Refusal(404, {"message": "404 Group Not Found"})
        deep = query.get("include_subgroups") == "true"
        owned = (
            p for p in self.repositories if p.owner == owner or (deep and p.owner.startswith(f"{owner}/"))
        )
        return self.linked_page(call, list(map(self._shown, owned)))

    def _list(self, call, name):
        query = self.parameters(call, "state", "source_branch", "per_page", "page")
        self.require(query.get("state", "all") in ("opened", "closed", "merged", "all"), "unknown state")
        project = self._named(name)
        if project.disabled:
            raise Refusal(403, {"message": "403 Forbidden"})
        pulls = (self._shown_pull(project, pull) for pull in reversed(project.pulls()))
        pulls = (pull for pull in pulls if query.get("state", "all") in (pull["state"], "all"))
        return self.linked_page(
            call, [p for p in pulls if query.get("source_branch") in (None, p["source_branch"])]
        )

    def _create(self, call, name):
        required = {"source_branch": str, "target_branch": str, "title": str}
        new = self.fields(call, required, {"description": str, "labels": str, "remove_source_branch": bool})
        self.require(len(new["title"]) <= 255, "the title is too long")
        if self.lag:
            self.lag -= 1
            raise Refusal(400, {"message": {"source_branch": ["does not exist"]}})
        project = self._named(name)
        pull = self.add_pull(
            project,
            new["source_branch"],
            new["target_branch"],
            Refusal(
                409, {"message": ["Another open merge request already exists for this source branch: !1"]}
            ),
            title=new["title"],
            body=self._description(new.get("description", "")),
            draft=new["title"].startswith("Draft: "),
            labels=sorted(filter(None, new.get("labels", "").split(","))),
        )
        return Reply(201, self._shown_pull(project, pull))

    def _update(self, call, name, number):
        people = {"reviewer_ids": list, "assignee_ids": list}
        changes = self.fields(call, {}, {"title": str, "description": str, "state_event": str, **people})
        self.require(changes.get("state_event", "close") == "close", "unknown state_event")
        project = self._named(name)
        pull = project.pull(number)
        pull.body = self._description(changes.get("description", pull.body))
        pull.title = changes.get("title", pull.title)
        pull.draft = pull.title.startswith("Draft: ")
        for field in people.keys() & changes.keys():
            setattr(pull, field.replace("_id", ""), [USERS[each - 1] for each in changes[field]])
        if "state_event" in changes:
            pull.state = "closed"
        return Reply(200, self._shown_pull(project, pull))

    def _find_user(self, call):
        name = self.parameters(call, "username")["username"].lower()
        return Reply(200, [{"id": n, "username": user} for n, user in enumerate(USERS, 1) if user == name])

    def _shown_issue(self, project, issue):
        return {
            "id": 7000 + issue.number,
            "iid": issue.number,
            "web_url": f"{project.url.removesuffix('.git')}/-/issues/{issue.number}",
            "state": "opened" if issue.state == "open" else "closed",
            "description": issue.body or None,
        }

    def _tracker(self, name):
        project = self._named(name)
        if not project.has_issues:
            raise Refusal(403, {"message": "403 Forbidden"})
        return project

    def _list_issues(self, call, name):
        query = self.parameters(call, "state", "scope", "per_page", "page")
        self.require(query.get("state", "all") in ("opened", "closed", "all"), "unknown state")
        self.require(query.get("scope", "all") in ("created_by_me", "all"), "unknown scope")
        project = self._tracker(name)
        issues = (
            i for i in reversed(project.issues()) if i.author == "bot" or query.get("scope", "all") == "all"
        )
        items = (self._shown_issue(project, issue) for issue in issues)
        return self.linked_page(
            call, [item for item in items if query.get("state", "all") in (item["state"], "all")]
        )

    def _create_issue(self, call, name):
        new = self.fields(call, {"title": str}, {"description": str})
        self.require(len(new["title"]) <= 255, "the title is too long")
        project = self._tracker(name)
        issue = project.open_issue(new["title"], self._description(new["description"]), author="bot")
        return Reply(201, self._shown_issue(project, issue))

    def _update_issue(self, call, name, number):
        changes = self.fields(call, {"description": str}, {"state_event": str})
        project = self._tracker(name)
        issue = project.issue(number)
        issue.body = self._description(changes["description"])
        issue.state = {None: issue.state, "close": "closed", "reopen": "open"}[changes.get("state_event")]
        return Reply(200, self._shown_issue(project, issue))
