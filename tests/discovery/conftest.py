import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from codemod.discovery import discover


class Repository:
    """A scratch repository. Paths go in and come out relative to it."""

    PROVIDER = 'provider "azurerm" {\n  features {}\n}\n'

    def __init__(self, path):
        self.path = path

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))

    def link(self, name, target):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (self.path / name).symlink_to(target)
        except OSError:
            pytest.skip("symlinks cannot be made here")

    @staticmethod
    def call(source, name="m"):
        return f'module "{name}" {{\n  source = "{source}"\n}}\n'

    def root(self, optional="", required=""):
        """The code of a root that declares these variables."""
        blocks = [f'variable "{name}" {{\n  default = 1\n}}\n' for name in optional.split()]
        return self.PROVIDER + "".join(blocks + [f'variable "{name}" {{}}\n' for name in required.split()])

    @staticmethod
    def values(names):
        return "".join(f"{name} = 2\n" for name in names.split())

    def discover(self, *paths, exclude=(), **options):
        patterns = [SimpleNamespace(base=Path.cwd(), patterns=exclude)]
        return discover([Path(path) for path in paths or ["."]], exclude=patterns, **options)

    def name(self, path):
        return Path(os.path.relpath(path, self.path)).as_posix()

    def scope(self, *paths, **options):
        return sorted(map(self.name, self.discover(*paths, **options).in_scope))

    def projects(self, *paths, **options):
        return [list(map(self.name, p.modules)) for p in self.discover(*paths, **options).projects]

    def configs(self, *paths, **options):
        """Each run as `root: var-files [flags]`, sorted."""
        found = self.discover(*paths, **options)
        assert not found.errors
        return sorted(self._describe(config) for project in found.projects for config in project.configs)

    def problems(self, problems):
        return {self.name(problem.path): problem.cause for problem in problems}

    def _describe(self, config):
        flags = {
            "[library]": config.library,
            "[unselected]": not config.selected,
            "[unseen]": config.unseen_inputs,
        }
        files = map(self.name, (*config.terragrunt, *config.var_files))
        return " ".join([f"{self.name(config.root)}:", *files, *(flag for flag, on in flags.items() if on)])


@pytest.fixture
def repo(tmp_path, monkeypatch):
    path = tmp_path.resolve() / "repo"
    (path / ".git").mkdir(parents=True)
    monkeypatch.chdir(path)
    return Repository(path)
