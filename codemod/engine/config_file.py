"""Finds and reads tfmend.toml, and lays the command line over it."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from codemod.engine.conventions import read_conventions
from codemod.engine.paths import is_file, is_folder
from codemod.engine.settings import Overrides, Patterns, Settings
from codemod.errors import UsageError, did_you_mean
from codemod.syntax import Document, ParseError
from codemod.syntax.decoding import decode, encoding_name
from codemod.terraform.config.paths import as_file_name, real_path

FILE_NAME = "tfmend.toml"
_KEYS = (
    "select",
    "ignore",
    "exclude",
    "per-path-ignores",
    "var-files",
    "rules",
    "custom-rules",
    "unsafe-fixes",
    "strict-modules",
    "azurerm-version",
    "pr",
)


def load_settings(paths: Sequence[Path], overrides: Overrides | None = None) -> Settings:
    """The settings in force for these paths. Raises UsageError."""
    overrides = overrides or Overrides()
    boundary = overrides.boundary and real_path(overrides.boundary)
    source = overrides.config.absolute() if overrides.config else _find_shared(paths, boundary)
    stored = _SettingsReader(source, boundary).settings() if source else Settings()
    versions = stored.provider_versions
    if overrides.azurerm_version is not None:
        versions = _provider_versions(overrides.azurerm_version, "--azurerm-version")
    excluded = (Patterns(Path.cwd(), overrides.exclude),) if overrides.exclude else ()
    return replace(
        stored,
        select=overrides.select or stored.select,
        # Naming a rule on the command line runs it, whatever the file says.
        ignore=(*(name for name in stored.ignore if name not in overrides.select), *overrides.ignore),
        exclude=stored.exclude + excluded,
        var_files=tuple(_var_file(path) for path in overrides.var_files),
        unsafe_fixes=stored.unsafe_fixes if overrides.unsafe_fixes is None else overrides.unsafe_fixes,
        provider_versions=versions,
        applied=overrides.applied,
        jobs=overrides.jobs,
        fetching=overrides.fetching,
        boundary=boundary,
    )


def unread_files(paths: Sequence[Path], folders: Iterable[Path], settings: Settings) -> set[Path]:
    """The settings files below PATH that lie over these folders. Their authors may expect them to count."""
    starts = set(map(real_path, paths))
    over: set[Path] = set()
    for folder in folders:
        while folder not in over:
            over.add(folder)
            folder = folder.parent
    found = {folder / FILE_NAME for folder in over if is_file(f"{folder}{os.sep}{FILE_NAME}")}
    return {file for file in found if file != settings.source and not starts.isdisjoint(file.parent.parents)}


def _find_shared(paths: Sequence[Path], boundary: Path | None) -> Path | None:
    found = {_find(real_path(path), boundary): path for path in paths}
    if len(found) > 1:
        first, second, *_ = (f"{path} has {source or 'none'}" for source, path in found.items())
        raise UsageError(
            f"The paths do not share one {FILE_NAME}: {first}, and {second}. "
            "Run them one by one, or pass --config."
        )
    return next(iter(found), None)


def _find(start: Path, boundary: Path | None) -> Path | None:
    for folder in (start, *start.parents):
        if os.path.lexists(folder / FILE_NAME):
            return folder / FILE_NAME
        if folder == boundary or os.path.lexists(folder / ".git"):
            break
    return None


def _var_file(path: Path) -> Path:
    if not is_file(path):
        raise UsageError(f"--var-file {path}: no such file.")
    return real_path(path.parent) / path.name


def _provider_versions(version: str, where: str) -> Mapping[str, str]:
    match = re.fullmatch(r"v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})", version.strip())
    if not match:
        raise UsageError(f'{where} must be a version such as "3.63.0", not "{version}".')
    return {"azurerm": match[1]}


class _SettingsReader:
    """Checks the shape of one tfmend.toml. Rule names are checked once the rules are known."""

    def __init__(self, source: Path, boundary: Path | None) -> None:
        self.source = source
        self.base = real_path(source.parent)
        self.boundary = boundary

    def settings(self) -> Settings:
        data = self._parse()
        if "fetch-modules" in data:
            self._fail("fetch-modules is no setting: only --fetch-modules lets tfmend download.")
        for key in data:
            if key not in _KEYS:
                hint = did_you_mean(key, _KEYS) or f" The keys are {', '.join(_KEYS)}."
                self._fail(f'unknown key "{key}".{hint}')
        excluded = self._strings(data.get("exclude", []), "exclude")
        return Settings(
            source=self.source,
            select=self._strings(data.get("select", []), "select"),
            ignore=self._strings(data.get("ignore", []), "ignore"),
            exclude=(Patterns(self.base, excluded),) if excluded else (),
            per_path_ignores=tuple(
                (Patterns(self.base, (pattern,)), self._strings(names, f'per-path-ignores."{pattern}"'))
                for pattern, names in self._table(data, "per-path-ignores").items()
            ),
            root_var_files=dict(self._root(*entry) for entry in self._table(data, "var-files").items()),
            rule_options=self._rule_options(self._table(data, "rules")),
            custom_rules=self._custom_rules(data.get("custom-rules", [])),
            unsafe_fixes=self._flag(data.get("unsafe-fixes", False), "unsafe-fixes"),
            strict_modules=self._flag(data.get("strict-modules", False), "strict-modules"),
            provider_versions=self._versions(data.get("azurerm-version")),
            conventions=read_conventions(self._table(data, "pr"), f"{self.source}: [pr]"),
        )

    def _fail(self, problem: str) -> NoReturn:
        raise UsageError(f"{self.source}: {problem}")

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text())
        except tomllib.TOMLDecodeError as error:
            self._fail(f"not valid TOML: {error}.")
        except RecursionError:
            self._fail("nested too deeply.")

    def _bytes(self) -> bytes:
        try:
            return Document.read(self.source).data
        except FileNotFoundError:
            self._fail("no such file.")
        except OSError as error:
            self._fail(f"cannot be read: {error.strerror}.")
        except ParseError as error:
            self._fail(f"cannot be read: {error.message}.")

    def _text(self) -> str:
        data = self._bytes()
        try:
            text = decode(data)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            self._fail(f"line {line} is not valid {encoding_name(data)}. Save the file as UTF-8.")
        if conflict := re.search(r"(?m)^<{7} ", text):
            line = text.count("\n", 0, conflict.start()) + 1
            self._fail(f"line {line} is a merge-conflict marker.")
        return text

    def _strings(self, value: object, key: str) -> tuple[str, ...]:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self._fail(f'{key} must be a list of strings, such as ["a", "b"].')
        return tuple(value)

    def _flag(self, value: object, key: str) -> bool:
        if not isinstance(value, bool):
            self._fail(f"{key} must be true or false, without quotes.")
        return value

    def _table(self, data: Mapping[str, Any], key: str) -> dict[str, Any]:
        value = data.get(key, {})
        if not isinstance(value, dict):
            self._fail(f"{key} must be a table, written [{key}].")
        return value

    def _versions(self, value: object) -> Mapping[str, str]:
        if value is None:
            return {}
        if not isinstance(value, str):
            self._fail('azurerm-version must be a string, such as "3.63.0".')
        return _provider_versions(value, f"{self.source}: azurerm-version")

    def _rule_options(self, rules: Mapping[str, Any]) -> Mapping[str, Mapping[str, str]]:
        for rule, options in rules.items():
            if not isinstance(options, dict):
                self._fail(f"rules.{rule} must be a table, written [rules.{rule}].")
            for name, value in options.items():
                if not isinstance(value, str):
                    self._fail(f"rules.{rule}.{name} must be a string.")
        return rules

    def _custom_rules(self, value: object) -> tuple[Mapping[str, Any], ...]:
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            self._fail("custom-rules must be an array of tables, each written [[custom-rules]].")
        return tuple(value)

    def _root(self, name: str, entries: object) -> tuple[Path, tuple[tuple[Path, ...], ...]]:
        key = f'var-files."{name}"'
        root = self._locate(name, key, self.base)
        if not is_folder(root):
            self._fail(f"{key}: no such folder.")
        if not isinstance(entries, list):
            self._fail(
                f"{key} must be a list. Each entry is a file, or a list of files that are used together."
            )
        configs = (self._strings([entry] if isinstance(entry, str) else entry, key) for entry in entries)
        return root, tuple(tuple(self._root_file(file, key, root) for file in files) for files in configs)

    def _root_file(self, name: str, key: str, root: Path) -> Path:
        found = next(filter(is_file, (self._locate(name, key, base) for base in (root, self.base))), None)
        return found or self._fail(f'{key}: "{name}" is neither in that root module nor beside {FILE_NAME}.')

    def _locate(self, name: str, key: str, base: Path) -> Path:
        if "\0" in name:
            self._fail(f"{key}: a path cannot hold a NUL.")
        path = real_path(base / as_file_name(name.replace("\\", "/")))
        if self.boundary and not path.is_relative_to(self.boundary):
            self._fail(f'{key}: "{name}" lies outside the repository.')
        return path
