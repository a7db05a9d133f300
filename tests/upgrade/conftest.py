import pytest

from tests.upgrade.support import install


class Estate:
    def __init__(self, repo):
        self.repo, self.read, self.link = repo, repo.read, repo.link

    def write(self, **modules):
        self.repo.write({f"{name}/main.tf": text for name, text in modules.items()})

    def upgrade(self, *arguments, to="4"):
        """Writes, and gives each root's stage. A second run must change nothing."""
        self.report = self.repo.report("--to", to, "--write", *arguments, command="upgrade")
        assert self.repo.run("upgrade", "--to", to, *arguments).text == ""
        return {root["path"]: root["stage"] for move in self.report["upgrade"] for root in move["roots"]}

    def todos(self, kind):
        todos = (todo for move in self.report["upgrade"] for todo in move["checklist"])
        return "\n".join(todo["message"] for todo in todos if todo["kind"] == kind)

    def code(self, name):
        return self.read(f"{name}/main.tf")


@pytest.fixture
def estate(repo, monkeypatch):
    install(monkeypatch)
    return Estate(repo)
