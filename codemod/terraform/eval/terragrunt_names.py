"""The names and functions of a Terragrunt file: its locals, its includes, and the files that it reads."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from codemod.syntax import Block, Document, Expression, ParseError
from codemod.terraform.config.data_files import DataFiles, UnreadFile
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.config.paths import as_file_name, real_path, source_path
from codemod.terraform.eval import files
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.expressions import Formulas
from codemod.terraform.eval.values import Lazy, Unknown, Value, unknown

_OF_FOLDERS = frozenset(
    {"abspath", "find_in_parent_folders", "get_original_terragrunt_dir", "get_parent_terragrunt_dir"}
    | {"get_path_from_repo_root", "get_path_to_repo_root", "get_repo_root", "get_terragrunt_dir"}
    | {"path_relative_from_include", "path_relative_to_include"}
)


def blocks_of(document: Document, kind: str) -> list[Block]:
    """Only these are parsed. Raises ParseError."""
    items = (document.item(entry) for entry in document.outline if entry.type == kind)
    return [item for item in items if isinstance(item, Block)]


def read_only(value: Value) -> Value:
    """Without its origins, so that no fix edits them."""
    data = value.data
    if isinstance(data, Unknown):
        entries = {key: Lazy(read_only, item) for key, item in data.entries.items()}
        return Value(
            Unknown(data.reason, entries=dict(entries), rest=unknown(data.reason) if entries else None)
        )
    if isinstance(data, dict):
        data = {key: Lazy(read_only, item) for key, item in data.items()}
    elif isinstance(data, list):
        data = [Lazy(read_only, item) for item in data]
    marks = tuple(step for step in value.trail if step.sensitive)
    return Value(data, trail=marks, type=value.type, unordered=value.unordered)


@dataclass(eq=False)
class UnitRun:
    """What all the files share that Terragrunt reads for one unit."""

    folder: Path
    budget: Budget
    formulas: Formulas
    files: DataFiles
    # Other Terragrunt files may lie above the repository, as includes may.
    boundary: Path | None
    read: Callable[[Path], Document]
    # What becomes of the value of a local.
    seal: Callable[[Value], Value] = read_only
    _names: dict[tuple[Path, Path], UnitNames] = field(default_factory=dict)

    def names(self, document: Document, unit: Path | None = None) -> UnitNames:
        """`unit` is the file that Terragrunt reads on whose behalf it reads this one, if not itself."""
        key = (document.path, unit or document.path)
        if key not in self._names:
            self._names[key] = UnitNames(self, document, key[1])
        return self._names[key]


class UnitNames:
    def __init__(self, run: UnitRun, document: Document, unit: Path) -> None:
        self.budget = run.budget
        self.formulas = run.formulas
        self._run = run
        self._document = document
        self._is_included = unit != document.path
        self._unit = unit
        self._folder = unit.parent
        self._reader = files.FileReader(self, run.files, run.read, document.path.parent)

    def evaluate(self, node: Expression) -> Value:
        return Environment(self, self._document).evaluate(node)

    @cached_property
    def locals(self) -> dict[str, Value]:
        """They are never edited, as other parts of the unit may use them."""
        items = (item for block in blocks_of(self._document, "locals") for item in block.body.attributes)
        return {item.name: Lazy(self._sealed, item.value) for item in items}

    @cached_property
    def inputs(self) -> Value | None:
        site = top_level_attribute(self._document, "inputs")
        return self.evaluate(site.node.value) if site else None

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        if names[0] == "local" and len(names) > 1:
            return self.locals.get(names[1]) or unknown(f"local.{names[1]} is not defined"), 2
        if names[0] == "include":
            for labels, path in self._includes.items():
                if tuple(names[1 : 1 + len(labels)]) == labels:
                    return self._config(path, self._unit), 1 + len(labels)
        return unknown(f"{'.'.join(names)} is known only when Terragrunt runs"), len(names)

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        if function == "read_terragrunt_config" and arguments:
            return self._config(arguments[0], None, *arguments[1:2])
        if function not in _OF_FOLDERS:
            return self._reader.call(function, arguments) if function in files.FUNCTIONS else None
        texts = [as_file_name(each.string) for each in arguments if each.string is not None]
        if len(texts) < len(arguments) or "\0" in "".join(texts):
            return unknown(next((each.why_unknown for each in arguments if not each.known), "it is no path"))
        try:
            return Value(self._of_folders(function, texts).replace(os.sep, "/"))
        except UnreadFile as reason:
            return unknown(str(reason))

    def _sealed(self, node: Expression) -> Value:
        return self._run.seal(self.evaluate(node))

    @cached_property
    def _includes(self) -> dict[tuple[str, ...], Value]:
        paths = (
            (block.labels, block.body.attribute("path")) for block in blocks_of(self._document, "include")
        )
        return {labels: Lazy(self.evaluate, path.value) for labels, path in paths if path}

    def _config(self, path: Value, unit: Path | None, default: Value | None = None) -> Value:
        """Another file, as an object with its `locals` and `inputs`."""
        if path.string is None:
            return unknown(path.why_unknown or "it is no path")
        try:
            file = self._locate(source_path(self._folder, as_file_name(path.string)))
            document = self._run.files.read(file, self._run.read)
            document.check()
        except UnreadFile as error:
            name = Path(path.string).name
            return default if default and error.is_missing else unknown(f"{name} {error}")
        except ParseError as error:
            return unknown(f"line {error.line} of {file.name} does not parse")
        if document.is_json:
            return unknown(f"{file.name} is in JSON")
        other = self._run.names(document, unit)
        entries: dict[str, Value] = {"locals": Value(other.locals), "inputs": Lazy(other._exposed_inputs)}
        reason = f"that part of {file.name} is not followed"
        return Value(Unknown(reason, entries=entries, rest=unknown(reason), sound=True, not_null=True))

    def _locate(self, path: str) -> Path:
        """Raises UnreadFile."""
        if "\0" not in path and (real := real_path(path)).suffix == ".hcl" and self._admits(real):
            return real
        return self._run.files.locate(path)

    def _admits(self, path: Path) -> bool:
        return self._run.boundary is None or path.is_relative_to(self._run.boundary)

    def _exposed_inputs(self) -> Value:
        if self._includes or self.inputs is None:
            return unknown(f"the inputs of {self._document.path.name} are not followed")
        return self._run.seal(self.inputs)

    def _of_folders(self, function: str, arguments: list[str]) -> str:
        """Raises UnreadFile."""
        folder = self._folder
        match function:
            case "abspath" if arguments:
                return source_path(folder, arguments[0])
            case "get_terragrunt_dir":
                return str(folder)
            case "get_original_terragrunt_dir":
                return str(self._run.folder)
            case "get_repo_root":
                return str(self._repository())
            case "get_path_to_repo_root":
                return os.path.relpath(self._repository(), folder)
            case "get_path_from_repo_root":
                return os.path.relpath(folder, self._repository())
            case "get_parent_terragrunt_dir":
                return str(self._parent(arguments))
            case "path_relative_to_include":
                return os.path.relpath(folder, self._parent(arguments))
            case "path_relative_from_include":
                return os.path.relpath(self._parent(arguments), folder)
            case "find_in_parent_folders":
                return self._find_above(*(arguments[:2] or ["terragrunt.hcl"]))
        raise UnreadFile(f"{function}() lacks an argument")

    def _above(self) -> list[Path]:
        return list(filter(self._admits, self._folder.parents))

    def _repository(self) -> Path:
        for folder in (self._folder, *self._above()):
            if os.path.lexists(folder / ".git"):
                return folder
        raise UnreadFile("a path needs the root of a git repository, and there is none")

    def _parent(self, labels: list[str]) -> Path:
        if self._is_included:
            return self._document.path.parent
        is_named = bool(labels) and len(self._includes) > 1
        paths = [path.string for own, path in self._includes.items() if not is_named or list(own) == labels]
        folders = {path and Path(source_path(self._folder, as_file_name(path))).parent for path in paths}
        if len(folders) > 1:
            raise UnreadFile("a path depends on one of several includes")
        if not (parent := folders.pop() if self._includes and folders else self._folder) or (
            is_named and not paths
        ):
            raise UnreadFile("a path depends on an include that is not followed")
        return Path(parent)

    def _find_above(self, name: str, fallback: str | None = None) -> str:
        for folder in self._above():
            if os.path.exists(folder / name) and self._admits(real_path(folder / name)):  # noqa: PTH110
                return str(folder / name)
        if fallback is None:
            raise UnreadFile(f"no folder above holds {name}")
        return fallback
