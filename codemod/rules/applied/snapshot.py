"""A project's files as the applied revision has them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from codemod.discovery import real_path
from codemod.discovery.unseen_calls import Constants
from codemod.git import GitError
from codemod.rules.applied.revisions import Revision, Revisions
from codemod.syntax import Document, ParseError
from codemod.syntax.traversal import tokens
from codemod.terraform import RootConfig, Workspace
from codemod.terraform.config import paths as names
from codemod.terraform.config.calls import source_of
from codemod.terraform.config.data_files import UnreadFile
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import ANY_TEXT, is_local
from codemod.terraform.eval.terragrunt_names import blocks_of


class Snapshot:
    """Raises GitError."""

    def __init__(self, now: Workspace, revisions: Revisions) -> None:
        self._now = now
        self._revisions = revisions
        self._homes = revisions.homes({config.root for config in now.project.configs})
        # The files that had other text, and those that were not there.
        self._earlier: dict[Path, Document] = {}
        self._new: set[Path] = set()
        # Those whose earlier text git cannot tell: ignored, encrypted, or outside the repository.
        self.unseen: set[Path] = set()
        self._modules: dict[Path, list[Path]] = {}
        self._loaded: set[Path] = set()
        self._data: set[Path] = set()
        self._data_seen = 0
        # What `fileset` would have found, by folder and depth.
        self._listings: dict[tuple[str, int], list[str]] = {}
        self._relisted = 0
        folders = set(now.project.modules)
        while folders:
            folders = set(self._load_modules(folders)) - self._modules.keys()
        configs = now.project.configs
        self._load({path for config in configs for path in (*self._var_files(config), *config.input_files)})
        self._load_data([*now.project.data_files, *_named_data(now)])

    def catch_up(self) -> bool:
        """Takes in the data files that have been read since. True if one of them differs or is unseen."""
        data = self._now.data
        if (asked := len(data.seen) + len(data.missing) + len(data.listings)) == self._data_seen:
            return False
        count, self._data_seen = self._differences, asked
        deleted = [path for path in data.missing if path.name in self._listed(path.parent)]
        self._load_data([*data.seen, *deleted])
        for (start, depth), listing in data.listings.items():
            self._relist(start, depth, listing)
        return count != self._differences

    @property
    def _differences(self) -> int:
        return len(self._earlier) + len(self._new) + len(self.unseen) + self._relisted

    def _relist(self, start: str, depth: int, listing: list[str]) -> list[str]:
        """Without the files that have been added since, and with those that have been deleted."""
        folder = real_path(start)
        if (start, depth) not in self._listings and (revision := self._revision(folder)):
            here = {folder / name: name for name in listing}
            absent = [path for path in here if path.name not in self._listed(real_path(path.parent))]
            own = [path for path in absent if self._revision(path.parent) is revision]
            added = set(absent) - revision.ignored(own)
            gone = (path for path in revision.files_below(folder) if not os.path.lexists(path))
            deleted = [path.relative_to(folder) for path in gone]
            kept = [name for path, name in here.items() if path not in added]
            earlier = [*kept, *(path.as_posix() for path in deleted if len(path.parts) <= depth)]
            self._listings[start, depth] = earlier
            self._relisted += earlier != listing
        return self._listings.get((start, depth), listing)

    def may_have_lost(self, folders: Iterable[Path], words: set[str]) -> bool:
        """Whether the commits up to the revision may have deleted one of the words in one of the folders."""
        grouped: dict[Revision, set[Path]] = {}
        for folder in folders:
            if revision := self._revision(folder):
                grouped.setdefault(revision, set()).add(folder)
        found = (revision.deleted_words(frozenset(own)) for revision, own in grouped.items())
        return any(deleted is None or not words.isdisjoint(deleted) for deleted in found)

    def _load_data(self, paths: Iterable[Path]) -> None:
        fresh = {path for path in paths if path not in self._loaded}
        self._data |= fresh
        self._load(fresh)

    @property
    def differs(self) -> bool:
        return bool(self._earlier or self._new or self._relisted)

    def has_root(self, config: RootConfig) -> bool:
        """Whether the revision has the root. If not, it may have been applied from another folder."""
        files = config.terragrunt[:1] or config.stack or self._modules.get(config.root, ())
        return any(path not in self._new and path not in self.unseen for path in files)

    def is_rewired(self, config: RootConfig) -> bool:
        """Whether a unit may have had another module, other includes or other var-files than it has now."""
        edited = (path for path in config.terragrunt if path in self._earlier)
        return any(
            _wiring(self._earlier[path]) != _wiring(self._now.checked_document(path)) for path in edited
        )

    def config(self, config: RootConfig) -> RootConfig:
        return replace(
            config,
            var_files=self._kept(self._var_files(config)),
            terragrunt=self._kept(config.terragrunt),
            stack=self._kept(config.stack),
        )

    def _sources(self, modules: Mapping[Path, tuple[Path, ...]]) -> dict[tuple[Path, str], str]:
        """The computed ones, as the revision had them: a local or a default may name another release."""
        found = {}
        for folder, name in self._now.project.sources:
            files = modules.get(folder, ())
            documents = [self._earlier.get(path) or self._now.document(path) for path in files]
            module = Module(folder, list(filter(None, documents)))
            call = module.declaration("module", name)
            if site := call and call.expression("source"):
                found[folder, name] = Constants(module, self._may_have_set).text(site)
        return {call: source for call, source in found.items() if ANY_TEXT not in source}

    def _may_have_set(self, variable: str) -> bool:
        var_files = (each for path, each in self._earlier.items() if path.name.endswith(names.VAR_SUFFIXES))
        return any(variable in document.text for document in var_files)

    def workspace(self, *, blind: bool) -> Workspace:
        """The unseen files are taken as they are now or, if `blind`, as giving nothing that is known."""
        hidden = self.unseen if blind else set()

        def read(path: Path) -> Document:
            document = None if path in hidden else self._earlier.get(path) or self._now.document(path)
            if document is None:
                raise FileNotFoundError(path)
            return document

        def read_data(path: Path) -> Document:
            try:
                self._load_data([path])
            except GitError as error:
                raise OSError(path) from error
            if path in self._new or path in hidden:
                raise FileNotFoundError(path) if path in self._new else OSError(path)
            return self._earlier.get(path) or self._now.data_document(path)

        def relist(start: str, depth: int, listing: list[str]) -> list[str]:
            try:
                return self._relist(start, depth, listing)
            except GitError as error:
                raise UnreadFile("cannot be listed") from error

        modules = {
            folder: self._kept(path for path in files if path not in hidden)
            for folder, files in self._modules.items()
            if files or folder in self._now.project.modules
        }
        configs = tuple(map(self.config, self._now.project.configs))
        project = replace(self._now.project, modules=modules, configs=configs, sources=self._sources(modules))
        workspace = Workspace(project, self._now.knowledge, read)
        workspace.read_data = read_data
        workspace.data.relist = relist
        return workspace

    def _kept(self, paths: Iterable[Path]) -> tuple[Path, ...]:
        return tuple(path for path in paths if path not in self._new)

    def _revision(self, folder: Path) -> Revision | None:
        return self._revisions.of(folder, self._homes)

    def _listed(self, folder: Path) -> set[str]:
        revision = self._revision(folder)
        return set(revision.entries(folder)) if revision else set()

    def _var_files(self, config: RootConfig) -> list[Path]:
        """With those that loaded by themselves, and have been deleted since."""
        home = config.home
        automatic = [home / name for name in names.auto_var_files(self._listed(home))]
        gone = [path for path in automatic if path not in config.var_files and not path.exists()]
        if not gone:
            return list(config.var_files)
        here = {path.name for path in (*gone, *config.var_files) if path.parent == home}
        ordered = [home / name for name in names.auto_var_files(here)]
        return [*ordered, *(path for path in config.var_files if path not in ordered)]

    def _load_modules(self, folders: set[Path]) -> Iterator[Path]:
        """Yields the folders that the earlier text calls."""
        present = {folder: self._now.project.modules.get(folder, ()) for folder in folders}
        files = {
            folder: {*paths, *(folder / name for name in names.module_files(self._listed(folder)))}
            for folder, paths in present.items()
        }
        self._load({path for paths in files.values() for path in paths})
        for folder, paths in files.items():
            kept = [path for path in paths if path in self._earlier or path in present[folder]]
            loaded = names.module_files([path.name for path in self._kept(kept)])
            self._modules[folder] = [folder / name for name in loaded]
            earlier = [self._earlier[path] for path in self._modules[folder] if path in self._earlier]
            for call in Module(folder, earlier).declarations("module") if earlier else ():
                if is_local(source := source_of(call)) and "\0" not in source:
                    yield real_path(folder / source)

    def _load(self, paths: set[Path]) -> None:
        """Only the files that differ are read, all at once."""
        self._loaded |= paths
        wanted: dict[Revision, dict[Path, Path]] = {}
        absent: dict[Revision, dict[Path, Path]] = {}
        for path in paths:
            folder = path.parent if path.parent in self._now.project.modules else real_path(path.parent)
            revision, stored = self._revision(folder), folder / path.name
            if revision is None:
                self.unseen.add(path)
            elif path.name not in revision.entries(folder):
                absent.setdefault(revision, {})[path] = stored
            elif not ((now := self._present(path)) and revision.holds(stored, now.data)):
                wanted.setdefault(revision, {})[path] = stored
        for revision, files in absent.items():
            ignored = revision.ignored(files.values())
            for path, stored in files.items():
                (self.unseen if stored in ignored else self._new).add(path)
        for revision, files in wanted.items():
            contents = revision.read(list(files.values()))
            for path, stored in files.items():
                self._take(path, contents.get(stored))

    def _present(self, path: Path) -> Document | None:
        if path in self._data:
            with suppress(OSError, ParseError):
                return self._now.data_document(path)
            return None
        return self._now.document(path) if self._now.loads(path) else None

    def _take(self, path: Path, data: bytes | None) -> None:
        now = self._present(path)
        if now and now.data == data:
            return
        if data is not None and (document := (_as_data if path in self._data else _parsed)(path, data)):
            self._earlier[path] = document
        else:
            self.unseen.add(path)


def _wiring(unit: Document | None) -> list[str]:
    """The words of the blocks that name a unit's files, and of its locals if those blocks use any."""

    def words(*kinds: str) -> list[str]:
        blocks = (block for kind in kinds for block in (blocks_of(unit, kind) if unit else ()))
        return [token.text for block in blocks for token in tokens(block) if token.text.strip()]

    found = words("terraform", "include")
    return found + words("locals") if "local" in found else found


def _named_data(workspace: Workspace) -> Iterator[Path]:
    """Reads the files whose paths discovery has seen written out."""
    for pattern in {each for patterns in workspace.project.read_patterns.values() for each in patterns}:
        with suppress(UnreadFile):
            yield workspace.data.read(workspace.data.locate(pattern), workspace.data_document).path


def _as_data(path: Path, data: bytes) -> Document | None:
    """None for what git-crypt, transcrypt or Git LFS has stored."""
    is_stand_in = data.startswith((b"\0", b"U2FsdGVk", b"version https://git-lfs"))
    return None if is_stand_in else Document(path, data)


def _parsed(path: Path, data: bytes) -> Document | None:
    """What git-crypt or Git LFS has stored is no HCL."""
    try:
        document = Document(path, data)
        document.check()
    except ParseError:
        return None
    return document
