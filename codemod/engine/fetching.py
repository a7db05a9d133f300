"""Has Terraform or OpenTofu download modules into tfmend's cache, for `--fetch-modules`.

An entry is made beside its place and renamed into it, under a lock, so it is whole or absent. It keeps
no source address, which may hold credentials.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from codemod.discovery.copies import Package
from codemod.discovery.manifests import Record, UnreadModule, folder_within
from codemod.engine.settings import Fetching
from codemod.errors import UsageError
from codemod.plan.credentials import looks_secret
from codemod.programs import find_terraform, run_command
from codemod.terraform.config.paths import real_path
from codemod.terraform.config.sources import Source, exact_release, without_credentials

TIMEOUT_SECONDS = 600
_LAYOUT = "modules-1"
_DAY = 24 * 60 * 60
_CALL = "fetched"
_MODULES = ".terraform/modules"
# All that it takes to find programs, to pass a proxy, and to log in to a registry or a git host.
_PASSED_ON = re.compile(
    r"PATH|HOME|USER|LOGNAME|TMPDIR|XDG_\w+|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|NETRC"
    r"|SSH_AUTH_SOCK|GIT_(SSH\w*|SSL_\w+|CONFIG_\w+|ASKPASS|EXEC_PATH|ALLOW_PROTOCOL)"
    r"|TF_(CLI_CONFIG_FILE|TOKEN_.+)|(TFENV|TOFUENV|TENV|ASDF|MISE)_\w*(ROOT|DIR|VERSION)"
    r"|SYSTEMROOT|COMSPEC|PATHEXT|TEMP|TMP|USERPROFILE|(LOCAL)?APPDATA|PROGRAMDATA|HOMEDRIVE|HOMEPATH",
    re.IGNORECASE,
)
_UNATTENDED = {
    "CHECKPOINT_DISABLE": "1",
    "TF_INPUT": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
}


def cache_folder() -> Path:
    return real_path(os.environ.get("TFMEND_CACHE_DIR") or platformdirs.user_cache_path("tfmend")) / _LAYOUT


class Fetcher:
    """Raises UsageError if there is no program, or no cache."""

    def __init__(self, options: Fetching) -> None:
        self.has_failed = False
        self._failures = options.failures
        self._progress = options.progress
        programs = find_terraform(options.program, os.environ)
        if not programs:
            raise UsageError(
                f"--terraform {options.program} is not a program that can be run."
                if options.program
                else "--fetch-modules needs terraform or tofu. Put one on PATH, or name it with --terraform."
            )
        self._program = programs[0]
        self._cache = cache_folder()
        self._today = int(time.time() // _DAY)
        try:
            self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"--fetch-modules cannot use {self._cache}: {error.strerror}. Set TFMEND_CACHE_DIR."
            ) from None
        # Yesterday's may be in use by a run that began then.
        for folder in self._cache.glob("day-*"):
            if folder.name not in (f"day-{self._today}", f"day-{self._today - 1}"):
                shutil.rmtree(folder, ignore_errors=True)

    def progress(self) -> AbstractContextManager[Callable[[int, int], None] | None]:
        return self._progress()

    def package(self, source: Source, version: str) -> Package:
        """Raises UnreadModule."""
        entry = self._entry(source, version)
        if entry.name not in self._failures:
            try:
                return _opened(entry) or self._download(source, version, entry)
            except UnreadModule as reason:
                self._failures[entry.name] = str(reason)
            except OSError as error:
                self._failures[entry.name] = error.strerror or "the cache cannot be written"
        self.has_failed = True
        raise UnreadModule(f"it could not be fetched: {self._failures[entry.name]}")

    def _entry(self, source: Source, version: str) -> Path:
        """What a branch or a range of versions gives may change, so it is kept for the day."""
        release = exact_release(version)
        is_fixed = release or re.fullmatch(r"[0-9a-f]{7,64}|(.*[-/_@])?v?\d+\.\d+\.\d+([-+].*)?", source.ref)
        name = hashlib.sha256(ascii((source.package, release or version.strip())).encode()).hexdigest()[:32]
        return self._cache / ("fixed" if is_fixed else f"day-{self._today}") / name

    def _download(self, source: Source, version: str, entry: Path) -> Package:
        entry.parent.mkdir(exist_ok=True)
        work = entry.with_suffix(".part")
        with FileLock(entry.with_suffix(".lock")):
            if not _opened(entry):
                # What a run that was killed has left, or a cleaner of caches.
                for leftover in (work, entry):
                    shutil.rmtree(leftover, ignore_errors=True)
                try:
                    work.mkdir(mode=0o700)
                    self._keep(self._get(source, version, work), work, entry)
                finally:
                    shutil.rmtree(work, ignore_errors=True)
        if package := _opened(entry):
            return package
        raise UnreadModule("its copy in the cache cannot be read")

    def _get(self, source: Source, version: str, work: Path) -> dict[str, Record]:
        """`get` reads no state, and neither installs nor runs a provider."""
        call = {"source": source.address, **({"version": version} if version else {})}
        (work / "main.tf.json").write_text(json.dumps({"module": {_CALL: call}}), encoding="ascii")
        environment = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
        command = [str(self._program), "get", "-no-color"]
        try:
            done = run_command(command, work, environment | _UNATTENDED, TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise UnreadModule(f"it took more than {TIMEOUT_SECONDS} seconds") from None
        downloads = _downloads(done.stdout.decode("utf-8", "replace"))
        if _CALL not in downloads:
            raise UnreadModule(_cause(done.stderr.decode("utf-8", "replace"), source))
        return downloads

    def _keep(self, downloads: Mapping[str, Record], work: Path, entry: Path) -> None:
        """The packages that it calls have come with it, and get entries of their own."""
        for key, record in downloads.items():
            whole = f"{_MODULES}/{key}"
            # A registry may point into its download, and that cannot be told from the call's own folder.
            if key != _CALL and (not record.release or record.folder == whole):
                other = self._entry(Source.parse(record.source), record.release)
                with suppress(UnreadModule, OSError):
                    _publish(work, key, record._replace(folder=whole), other)
        _publish(work, _CALL, downloads[_CALL], entry)


def _downloads(output: str) -> dict[str, Record]:
    """Those that `get` says it has finished.

    It writes no `modules.json` after an error, and an input that is not passed or a call inside may be one.
    """
    begun = re.findall(r"(?m)^Downloading (.+?) (?:(v?\d\S*) )?for (\S+)\.\.\.\r?$", output)
    done = dict(re.findall(r"(?m)^- (\S+) in ([^\r\n]+)", output.replace("\\", "/")))
    return {key: Record(source, release, done[key]) for source, release, key in begun if key in done}


def _publish(work: Path, key: str, record: Record, entry: Path) -> None:
    code = folder_within(work / _MODULES, work / _MODULES, key)
    start, staged = folder_within(code, work, record.folder), work / "entry"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir()
    about = {"start": os.path.relpath(start, code), "release": record.release}
    (staged / "entry.json").write_text(json.dumps(about), encoding="ascii")
    # git keeps the address there.
    shutil.rmtree(code / ".git", ignore_errors=True)
    code.rename(staged / "code")
    entry.parent.mkdir(exist_ok=True)
    try:
        staged.rename(entry)
    except OSError:
        # Another run has got it along with a package that calls it.
        if not _opened(entry):
            raise


def _opened(entry: Path) -> Package | None:
    with suppress(OSError, ValueError, LookupError, TypeError, UnreadModule):
        about, code = json.loads((entry / "entry.json").read_bytes()), entry / "code"
        return Package(code, folder_within(code, code, about["start"]), about["release"])
    return None


def _cause(output: str, source: Source) -> str:
    """Terraform repeats the address, cut into lines, so details are given only where that holds no secret."""
    heading = re.search(r"Error: ([\w ]+)", output)
    cause = heading[1].strip() if heading else "the program named no error"
    cause = cause[:1].lower() + cause[1:]
    detail = re.search(r"\b(?:fatal|error): ([^\n]{1,200})", output)
    if not detail or without_credentials(source.address) != source.address:
        return cause
    is_plain = detail[1].isprintable() and "@" not in detail[1] and not looks_secret(detail[1])
    return f"{cause} ({detail[1].strip()})" if is_plain else cause
