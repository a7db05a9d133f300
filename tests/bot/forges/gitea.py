"""A real Gitea on loopback, with everything off that would call out."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx

from tests.bot.forges.front import Front, Reply
from tests.bot.forges.people import TEAM, USERS, Hosted, Issue, Pull

_NOBODY = 65534
_PATIENCE = 120
_SETTINGS = """\
RUN_USER = {user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {front}/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[api]
MAX_RESPONSE_ITEMS = {page_size}
[git.config]
core.hooksPath = {hooks}
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[repository]
DISABLE_MIGRATIONS = true
[openid]
ENABLE_OPENID_SIGNIN = false
[log]
LEVEL = Warn
""" + "".join(
    f"[{part}]\nENABLED = false\n"
    for part in ("cron.update_checker", "mailer", "oauth2", "actions", "mirror")
)
# Each hook starts Gitea's large program, which is most of a test's time. So it is not started where it would
# return at once: on Gitea's own pushes, and for `update`, which only guards refs/pull.
_HOOK = """\
#!/bin/sh
[ "$GITEA_INTERNAL_PUSH" = true ] || GOGC=off exec "hooks/${0##*/}" "$@"
"""


def eventually(test):
    """Gitea does some of its work in queues."""
    deadline = time.monotonic() + _PATIENCE
    while not test():
        assert time.monotonic() < deadline, "Gitea did not get there in time"
        time.sleep(0.1)


class GiteaRepository(Hosted):
    def __init__(self, forge, owner, name):
        self._api = forge.api
        self._pulls = f"/repos/{owner}/{name}/pulls"
        self._issues = f"/repos/{owner}/{name}/issues"
        path = f"/{owner}/{name}.git"
        header = {"http.extraHeader": f"Authorization: token {forge.token}"}
        super().__init__(
            name, forge.front.url + path, forge.folder / owner / name, forge.direct + path, header
        )

    def pulls(self):
        items, url = [], f"{self._pulls}?state=all&limit=50"
        while url:
            reply = self._api.get(url).raise_for_status()
            items += reply.json()
            following = reply.links.get("next")
            url = following and f"{self._pulls}?{httpx.URL(following['url']).query.decode()}"
        # A list leaves out the teams that were asked to review.
        items = [
            self._api.get(f"{self._pulls}/{i['number']}").json() if i["requested_reviewers"] else i
            for i in items
        ]
        return sorted(map(_pull, items), key=lambda pull: pull.number)

    def open_pull(self, branch, title="A change by a person", body=""):
        new = {"head": branch, "base": "main", "title": title, "body": body}
        return _pull(self._api.post(self._pulls, json=new).raise_for_status().json())

    def set_state(self, number, state):
        self._api.patch(f"{self._pulls}/{number}", json={"state": state}).raise_for_status()

    def set_title(self, number, title):
        self._api.patch(f"{self._pulls}/{number}", json={"title": title}).raise_for_status()

    def issues(self):
        items = self._api.get(f"{self._issues}?state=all&type=issues").raise_for_status().json()
        return [
            Issue(i["number"], i["title"], i["body"], i["state"], i["user"]["login"]) for i in items[::-1]
        ]

    def close_issue(self, number):
        self._api.patch(f"{self._issues}/{number}", json={"state": "closed"}).raise_for_status()

    def merge(self, number):
        pull = next(pull for pull in self.pulls() if pull.number == number)
        self.settle(pull)
        eventually(lambda: self._api.post(f"{self._pulls}/{number}/merge", json={"Do": "merge"}).is_success)

    def settle(self, pull):
        """Wait until the request has caught up with its branch."""
        tip, ref = self.branches()[pull.branch], f"refs/pull/{pull.number}/head"
        eventually(lambda: tip in self.git("ls-remote", self.push_url, ref))


def _pull(item):
    return Pull(
        number=item["number"],
        branch=item["head"]["label"],
        base=item["base"]["ref"],
        title=item["title"],
        body=item["body"],
        state="merged" if item["merged"] else item["state"],
        draft=item["draft"],
        labels=sorted(label["name"] for label in item["labels"]),
        head=item["head"]["sha"],
        reviewers=[user["login"] for user in item["requested_reviewers"] or ()]
        + [team["name"] for team in item["requested_reviewers_teams"] or ()],
        assignees=[user["login"] for user in item["assignees"] or ()],
    )


class Gitea:
    kind = "gitea"
    violations = ()
    # Gitea has no limit of its own. A proxy in front of it may.
    rate_limit = Reply(429, b"Too Many Requests", {"Retry-After": 90})

    def __init__(self, front, direct, token, api, folder, add_user):
        self._add_user = add_user
        self.front = front
        self.direct = direct
        self.token = token
        self.api = api
        self.folder = folder
        self.api_url = f"{front.url}/api/v1"

    def add_people(self):
        """Each account takes a start of the program, so only the test that needs them makes them."""
        units = {"repo.code": "write", "repo.issues": "write", "repo.pulls": "write"}
        new = {"name": TEAM, "permission": "write", "includes_all_repositories": True, "units_map": units}
        team = self.api.post("/orgs/acme/teams", json=new).raise_for_status().json()
        for user in USERS:
            self._add_user(user)
            self.api.put(f"/teams/{team['id']}/members/{user}").raise_for_status()

    def create(self, name, files, owner="acme"):
        if self.api.get(f"/orgs/{owner}").status_code == 404:
            self.api.post("/orgs", json={"username": owner}).raise_for_status()
        new = {"name": name, "private": True, "default_branch": "main"}
        self.api.post(f"/orgs/{owner}/repos", json=new).raise_for_status()
        repository = GiteaRepository(self, owner, name)
        if files:
            repository.commit(files, first=True)
            eventually(lambda: not self.api.get(f"/repos/{owner}/{name}").json()["empty"])
        return repository


@contextmanager
def running_gitea(program, page_size=50):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        direct = f"http://127.0.0.1:{_free_port()}"
        http = stack.enter_context(httpx.Client(base_url=direct, timeout=_PATIENCE, trust_env=False))
        front = stack.enter_context(closing(Front(lambda call: _forward(http, call))))
        command, how = _install(program, folder, direct, front, page_size)
        log = stack.enter_context((folder / "log").open("wb"))
        server = subprocess.Popen([*command, "web"], stdout=log, stderr=log, **how)
        stack.callback(server.wait)
        stack.callback(server.kill)
        eventually(lambda: server.poll() is not None or _is_up(http))
        assert server.poll() is None, (folder / "log").read_text("utf-8")
        add_user = partial(_add_user, command, how)
        add_user("bot")
        token = _make_token(command, how)
        headers = {"Authorization": f"token {token}"}
        api = httpx.Client(base_url=f"{direct}/api/v1", headers=headers, timeout=_PATIENCE, trust_env=False)
        yield Gitea(front, direct, token, stack.enter_context(api), folder / "people", add_user)


def _install(program, folder, direct, front, page_size):
    """Gitea refuses to run as root, so there it runs as nobody, who may be unable to read its folder."""
    import pwd

    as_root = os.geteuid() == 0
    user = pwd.getpwuid(_NOBODY if as_root else os.geteuid()).pw_name
    settings = folder / "app.ini"
    port = direct.rpartition(":")[2]
    text = _SETTINGS.format(user=user, port=port, front=front.url, page_size=page_size, hooks=folder)
    settings.write_text(text, "utf-8")
    for hook in (folder / "pre-receive", folder / "post-receive"):
        hook.write_text(_HOOK, "utf-8")
        hook.chmod(0o755)
    environment = {"HOME": str(folder), "TMPDIR": str(folder), "USER": user, "PATH": os.environ["PATH"]}
    how = {"cwd": folder, "env": environment}
    if as_root:
        program = shutil.copy(program, folder / "gitea")
        for path in (folder, settings):
            os.chown(path, _NOBODY, _NOBODY)
        how |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
    return [program, "--config", settings, "--work-path", folder], how


def _add_user(command, how, name):
    options = [f"--email={name}@example.invalid", "--random-password", "--must-change-password=false"]
    _administer(command, how, "create", f"--username={name}", *options)


def _make_token(command, how):
    """The token has just the scopes that docs/bot.md names, and the one that makes organisations."""
    scopes = "--scopes=write:repository,write:issue,write:organization"
    return _administer(command, how, "generate-access-token", "--username=bot", "--raw", scopes).split()[-1]


def _administer(command, how, *arguments):
    done = subprocess.run([*command, "admin", "user", *arguments], capture_output=True, check=True, **how)
    return done.stdout.decode()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _is_up(http):
    with suppress(httpx.TransportError):
        return http.get("/api/healthz").is_success
    return False


def _forward(http, call):
    hop = ("content-length", "transfer-encoding", "connection")
    headers = {name: value for name, value in call.headers.items() if name.lower() not in hop}
    reply = http.send(
        httpx.Request(call.method, http.base_url.join(call.target), headers=headers, content=call.body)
    )
    kept = {name: value for name, value in reply.headers.items() if name not in (*hop, "content-encoding")}
    return Reply(reply.status_code, reply.content, kept)
