"""A real Gitea on loopback, with everything off that would call out."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx

from tests.bot.forges.front import Front, Reply
from tests.bot.forges.people import Hosted, Pull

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
        return sorted(map(_pull, items), key=lambda pull: pull.number)

    def open_pull(self, branch, title="A change by a person", body=""):
        new = {"head": branch, "base": "main", "title": title, "body": body}
        return _pull(self._api.post(self._pulls, json=new).raise_for_status().json())

    def set_state(self, number, state):
        self._api.patch(f"{self._pulls}/{number}", json={"state": state}).raise_for_status()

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
    )


class Gitea:
    kind = "gitea"
    violations = ()
    # Gitea has no limit of its own. A proxy in front of it may.
    rate_limit = Reply(429, b"Too Many Requests", {"Retry-After": 90})

    def __init__(self, front, direct, token, api, folder):
        self.front = front
        self.direct = direct
        self.token = token
        self.api = api
        self.folder = folder
        self.api_url = f"{front.url}/api/v1"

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
        token = _make_account([*command, "admin", "user"], how)
        headers = {"Authorization": f"token {token}"}
        api = httpx.Client(base_url=f"{direct}/api/v1", headers=headers, timeout=_PATIENCE, trust_env=False)
        yield Gitea(front, direct, token, stack.enter_context(api), folder / "people")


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


def _make_account(command, how):
    """The token has just the scopes that docs/bot.md names, and the one that makes organisations."""
    create = ["create", "--email=bot@example.invalid", "--random-password", "--must-change-password=false"]
    token = ["generate-access-token", "--raw", "--scopes=write:repository,write:issue,write:organization"]
    for arguments in (create, token):
        done = subprocess.run(
            [*command, *arguments, "--username=bot"], capture_output=True, check=True, **how
        )
    return done.stdout.decode().split()[-1]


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
