"""Reads an installed module from its folder, with all that it calls."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from codemod.discovery.manifests import Manifest, UnreadModule, folder_within
from codemod.discovery.probes import Keywords
from codemod.discovery.tree import is_within
from codemod.syntax import Document, ParseError
from codemod.terraform.config.data_files import MAX_DATA_BYTES
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.installed import Copy, FolderCode, InstalledModule, Pin
from codemod.terraform.config.paths import is_local, module_files, real_path
from codemod.terraform.config.registry_models import Model, has_model
from codemod.terraform.config.sources import Source, exact_release
from codemod.terraform.eval.budget import MAX_MODULE_DEPTH

_READS_A_FILE = rb"file(?:set|exists)?\s*\("
_MOST_DATA_FILES = 2000


class Package(NamedTuple):
    # All that was downloaded, and the folder in it from which a source's own folder starts.
    top: Path
    start: Path
    release: str


# Gives the package of a source and a version constraint. Raises UnreadModule.
Download = Callable[[Source, str], Package]


class Found(NamedTuple):
    copy: Copy
    keywords: frozenset[str]
    # Why one of the calls inside it is not read, if there is such a call.
    gap: str


class CopyPlace(NamedTuple):
    """A module's folder, the one that its local calls may not leave, and its key in a manifest."""

    folder: Path
    top: Path
    release: str = ""
    manifest: Manifest | None = None
    key: str = ""
    # The names of the files there that are not the module's.
    left_out: frozenset[str] = frozenset()


def pin_of(call: Declaration, source: str = "") -> Pin:
    """`source` is what a computed one has been worked out to be. Raises UnreadModule."""
    source = call.constant("source") or source
    version = call.constant("version")
    if not source or (version is None and call.attribute("version")):
        raise UnreadModule(f"its {'version' if source else 'source'} is computed")
    return Pin(call.name, source, version or "")


class CopyReader:
    """All of its methods raise UnreadModule."""

    def __init__(self, keywords: Keywords, models: Sequence[Model], download: Download | None) -> None:
        self._keywords = keywords
        self._models = models
        self._download = download
        self.can_fetch = download is not None
        self._codes: dict[Path, FolderCode] = {}
        self._contents: dict[FolderCode, tuple[Sequence[Declaration], frozenset[str]]] = {}
        self._found: dict[CopyPlace, Found] = {}
        self._reading: set[FolderCode] = set()
        self._entered: list[Path] = []

    def installed(self, manifest: Manifest | None, key: str, pin: Pin) -> CopyPlace:
        if manifest is None:
            raise UnreadModule("it is not installed")
        folder, release = manifest.locate(key, pin.source, pin.version)
        return CopyPlace(
            folder, manifest.top, release or exact_release(Source.parse(pin.source).ref), manifest, key
        )

    def fetched(self, pin: Pin, folder: str | None = None) -> CopyPlace:
        """`folder` takes the place of the one in the source."""
        assert self._download
        source = Source.parse(pin.source)
        top, start, release = self._download(source, pin.version)
        return CopyPlace(
            folder_within(top, start, folder or source.folder), top, release or exact_release(source.ref)
        )

    def read(self, place: CopyPlace) -> Found:
        if place.manifest and place.key not in place.manifest.records:
            place = place._replace(manifest=None, key="")
        if place not in self._found:
            if place.folder in self._entered or len(self._entered) >= MAX_MODULE_DEPTH:
                raise UnreadModule("it calls itself")
            self._entered.append(place.folder)
            try:
                self._found[place] = self._read(place)
            finally:
                self._entered.pop()
        return self._found[place]

    def _read(self, place: CopyPlace) -> Found:
        code = self._code(place)
        calls, keywords = self._content(code)
        children, gaps = {}, []
        for call in calls:
            try:
                child = self.read(self._callee(place, pin_of(call)))
            except UnreadModule as reason:
                gaps += [] if has_model(self._models, call) else [f"{call.address}: {reason}"]
            else:
                children[call.name] = child.copy
                keywords |= child.keywords
                gaps += [f"{call.address}.{child.gap}"] if child.gap else []
        data = _data_of(place.folder) if code in self._reading else None
        parts = (code.digest, place.release, data, [(name, each.digest) for name, each in children.items()])
        copy = Copy(_digest(parts), code, children, place.release, None if data is None else place.folder)
        return Found(copy, keywords, next(iter(gaps), ""))

    def _callee(self, place: CopyPlace, pin: Pin) -> CopyPlace:
        key = f"{place.key}.{pin.name}".removeprefix(".")
        if is_local(pin.source):
            folder = folder_within(place.top, place.folder, pin.source)
            return place._replace(folder=folder, key=key, left_out=frozenset())
        try:
            return self.installed(place.manifest, key, pin)
        except UnreadModule:
            if self._download is None:
                raise
        return self.fetched(pin)

    def _code(self, place: CopyPlace) -> FolderCode:
        if place.folder not in self._codes:
            try:
                with os.scandir(place.folder) as listing:
                    entries = {entry.name: entry for entry in listing if not entry.is_dir()}
                files = tuple(place.folder / name for name in module_files(entries.keys() - place.left_out))
                for file in files:
                    if entries[file.name].is_symlink() and not is_within(real_path(file), place.top):
                        raise UnreadModule(f"its {file.name} links to a file outside the installed modules")
                hashes = [(file.name, _hash(Document.read(file).data)) for file in files]
            except (OSError, ParseError) as error:
                cause = error.message if isinstance(error, ParseError) else error.strerror
                raise UnreadModule(f"a file of its copy cannot be read: {cause}") from None
            self._codes[place.folder] = FolderCode(_digest(hashes), files)
        return self._codes[place.folder]

    def _content(self, code: FolderCode) -> tuple[Sequence[Declaration], frozenset[str]]:
        if code not in self._contents:
            module = InstalledModule(code, {})
            for document in module.documents:
                try:
                    document.check()
                except ParseError as error:
                    raise UnreadModule(
                        f"line {error.line} of its {document.path.name} does not parse"
                    ) from None
            if any(re.search(_READS_A_FILE, each.data) for each in module.documents):
                self._reading.add(code)
            words = (word for each in module.documents for word in self._keywords.found_in(each.data))
            self._contents[code] = module.declarations("module"), frozenset(words)
        return self._contents[code]


def _data_of(folder: Path) -> list[tuple[str, str]] | None:
    """Tells apart two copies whose code is the same, but not what it may read. None if that is too much."""
    found: list[tuple[str, str]] = []
    try:
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(set(folders) - {".git", ".terraform"})
            if len(found) + len(names) > _MOST_DATA_FILES:
                return None
            for file in (Path(parent, name) for name in sorted(names)):
                is_read = not file.is_symlink() and file.is_file() and file.stat().st_size <= MAX_DATA_BYTES
                found.append((str(file.relative_to(folder)), _hash(file.read_bytes()) if is_read else ""))
    except OSError:
        return None
    return found


def _digest(parts: object) -> str:
    return _hash(ascii(parts).encode())


def _hash(data: bytes) -> str:
    # OpenSSL would slow the start of a run that has no installed module.
    import hashlib

    return hashlib.sha256(data).hexdigest()[:32]
