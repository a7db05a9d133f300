"""What a person sees of a repository and does to it, past the front, so that it is not recorded."""

import os
import subprocess
from dataclasses import dataclass, field

# Each forge has these users and this team, with access to every repository of "acme".
USERS = ("ana", "ben")
TEAM = "platform"
_IDENTITY = {"NAME": "Test Committer", "EMAIL": "committer@example.invalid"}


def git(folder, *arguments, settings=None):
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
    environment |= {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in _IDENTITY.items()}
    environment["GIT_CONFIG_COUNT"] = str(len(settings or {}))
    for number, (key, value) in enumerate((settings or {}).items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@dataclass
class Pull:
    number: int
    branch: str
    base: str
    title: str
    body: str
    # "open", "closed" or "merged".
    state: str = "open"
    draft: bool = False
    labels: list = field(default_factory=list)
    head: str = ""
    from_fork: bool = False
    reviewers: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    work_items: list = field(default_factory=list)


@dataclass
class Issue:
    number: int
    title: str
    body: str
    state: str = "open"
    author: str = "bot"


@dataclass(frozen=True)
class Symlink:
    target: object


class Hosted:
    """A repository on a forge. A subclass gives `pulls`, `set_state`, `merge` and `open_pull`."""

    def __init__(self, name, url, work, push_url, settings=None):
        self.name = name
        self.url = url
        self.work = work
        self.push_url = push_url
        self._settings = settings
        work.mkdir(parents=True)
        self.git("init", "--quiet", "--template=", "--initial-branch=main")

    def git(self, *arguments):
        return git(self.work, *arguments, settings=self._settings)

    def branches(self):
        lines = (line.split("\t") for line in self.git("ls-remote", "--heads", self.push_url).splitlines())
        return {ref.removeprefix("refs/heads/"): commit for commit, ref in lines}

    def switch(self, branch):
        self.git("fetch", "--quiet", self.push_url, branch)
        self.git("checkout", "--quiet", "--force", "--detach", "FETCH_HEAD")

    def commit(self, files, branch="main", *, first=False):
        """None deletes a file."""
        if not first:
            self.switch(branch)
        for name, content in files.items():
            path = self.work / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Symlink):
                path.symlink_to(content.target)
            elif content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change by a person")
        self.push(branch)

    def push(self, branch, source="HEAD"):
        self.git("push", "--quiet", "--force", self.push_url, f"{source}:refs/heads/{branch}")

    def read(self, branch, name):
        self.switch(branch)
        return self.git("cat-file", "blob", f"HEAD:{name}")

    def open_pulls(self):
        return [pull for pull in self.pulls() if pull.state == "open"]
