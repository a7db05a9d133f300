"""What the fake forges share: bare repositories served by `git http-backend`, and strict checks.

A call that the real forge would refuse, or silently ignore, is recorded in `violations`.
"""

import base64
import os
import re
import subprocess
import threading
from urllib.parse import quote, unquote, urlencode

from tests.bot.forges.front import Front, Reply
from tests.bot.forges.people import Hosted, Issue, Pull, git

# Far below any real forge's, so that short lists are paged.
PAGE_SIZE = 2


class Refusal(Exception):
    def __init__(self, status, content):
        self.reply = Reply(status, content)


class FakeRepository(Hosted):
    def __init__(self, forge, owner, name):
        self.owner = owner
        self.id = len(forge.repositories) + 1
        self.archived = self.fork = self.mirror = self.private = False
        # GitLab's features that are switched off, such as "merge_requests".
        self.disabled = set()
        self.web_path = quote(forge.web_path(owner, name))
        self.bare = forge.folder / f"{self.id}.git"
        self._closes_with_branch = forge.closes_with_branch
        self._pulls = []
        self._issues = []
        self.has_issues = True
        git(forge.folder, "init", "--quiet", "--bare", "--template=", "--initial-branch=main", self.bare.name)
        super().__init__(name, forge.front.url + self.web_path, forge.folder / str(self.id), str(self.bare))

    def branches(self):
        heads = self.bare / "refs" / "heads"
        files = (path for path in heads.rglob("*") if path.is_file())
        return {path.relative_to(heads).as_posix(): path.read_text("ascii").strip() for path in files}

    def pulls(self):
        branches = self.branches()
        for pull in self._pulls:
            if pull.state == "open" and not pull.from_fork:
                pull.head = branches.get(pull.branch, pull.head)
                if pull.branch not in branches and self._closes_with_branch:
                    pull.state = "closed"
        return self._pulls

    def pull(self, number):
        return self.pulls()[int(number) - 1]

    def open_pull(self, branch, title="A change by a person", body="", base="main", **more):
        self._pulls.append(Pull(len(self._pulls) + 1, branch, base, title, body, **more))
        return self.pulls()[-1]

    def set_state(self, number, state):
        self.pull(number).state = state

    def set_title(self, number, title):
        self.pull(number).title = title

    def issues(self):
        return self._issues

    def issue(self, number):
        return next(issue for issue in self._issues if issue.number == int(number))

    def open_issue(self, title, body, author="ana"):
        self._issues.append(Issue(1000 * self.id + len(self._issues), title, body, author=author))
        return self._issues[-1]

    def close_issue(self, number):
        self.issue(number).state = "closed"

    def merge(self, number):
        pull = self.pull(number)
        self.switch(pull.base)
        self.git("fetch", "--quiet", str(self.bare), pull.branch)
        self.git("merge", "--quiet", "--no-ff", "--no-edit", "FETCH_HEAD")
        self.push(pull.base)
        pull.state = "merged"


class FakeForge:
    token = "made-up-token-0123456789"
    closes_with_branch = True

    def __init__(self, folder):
        self.folder = folder
        self.front = Front(self._answer)
        self.api_url = self.front.url + self.api_path
        self.repositories = []
        self.violations = []
        self._lock = threading.Lock()

    def create(self, name, files, owner="acme"):
        repository = FakeRepository(self, owner, name)
        self.repositories.append(repository)
        if files:
            repository.commit(files, first=True)
        return repository

    def add_people(self):
        """A fake has them from the start."""

    def web_path(self, owner, name):
        return f"/{owner}/{name}.git"

    def basic(self, user):
        return "Basic " + base64.b64encode(f"{user}:{self.token}".encode()).decode()

    def require(self, condition, problem):
        if not condition:
            self.violations.append(problem)
            raise Refusal(400, {"message": problem})

    def fields(self, call, required, optional):
        self.require(call.headers["Content-Type"] == "application/json", "the body is not marked as JSON")
        body, known = call.json, required | optional
        self.require(required.keys() <= body.keys() <= known.keys(), f"wrong fields: {sorted(body)}")
        self.require(all(type(body[name]) is known[name] for name in body), f"wrong types: {body}")
        return body

    def parameters(self, call, *known):
        self.require(call.query.keys() <= set(known), f"unknown parameters: {call.target}")
        return call.query

    def find(self, test):
        found = next(filter(test, self.repositories), None)
        if found is None:
            raise Refusal(404, {"message": "Not Found"})
        return found

    def linked_page(self, call, items):
        self.require(int(call.query.get("per_page", 1)) <= 100, "per_page is above 100")
        page = int(call.query.get("page", 1))
        following = f"{self.front.url}{call.path}?{urlencode({**call.query, 'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * PAGE_SIZE < len(items) else {}
        return Reply(200, items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], headers)

    def add_pull(self, repository, branch, base, duplicate, **more):
        self.require({branch, base} <= repository.branches().keys(), f"no such branch: {branch} or {base}")
        if any((p.branch, p.base, p.from_fork) == (branch, base, False) for p in repository.open_pulls()):
            raise duplicate
        self.require(git(repository.bare, "diff", "--stat", f"{base}...{branch}"), "the request is empty")
        return repository.open_pull(branch, base=base, **more)

    def _answer(self, call):
        try:
            if call.is_git:
                return self._serve_git(call)
            with self._lock:
                return self.turn_away(call) or self._route(call)
        except Refusal as refusal:
            return refusal.reply

    def _route(self, call):
        for pattern, handler in self.routes().items():
            if match := re.fullmatch(pattern, f"{call.method} {call.path}"):
                return handler(call, *map(unquote, match.groups()))
        return self.require(False, f"no such endpoint: {call.method} {call.path}")

    def _serve_git(self, call):
        if call.headers.get_all("Authorization") not in ([header] for header in self.git_authorizations()):
            return Reply(401, headers={"WWW-Authenticate": "Basic"})
        repository = self.find(lambda repository: call.path.startswith(repository.web_path + "/"))
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": call.headers.get("Git-Protocol", ""),
            "PATH_INFO": f"/{repository.bare.name}{call.path.removeprefix(repository.web_path)}",
            "QUERY_STRING": urlencode(call.query),
            "REQUEST_METHOD": call.method,
            "REMOTE_USER": "bot",
            "CONTENT_TYPE": call.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": call.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], env=variables, input=call.body, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return Reply(int(headers.pop("Status", "200")[:3]), content, headers)
