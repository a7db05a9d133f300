"""Works out the paths in a Terragrunt file."""

import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from codemod.discovery.tree import Tree
from codemod.syntax import Document, Expression, ParseError
from codemod.terraform.config.data_files import DataFiles
from codemod.terraform.config.paths import ANY_TEXT, as_file_name
from codemod.terraform.eval.budget import Budget, EvaluationLimit
from codemod.terraform.eval.expressions import Formulas
from codemod.terraform.eval.files import path_text
from codemod.terraform.eval.terragrunt_names import UnitRun
from codemod.terraform.eval.values import Value, unknown

_ENDLESS = "a path refers to itself or takes too many steps"


class NotFollowed(Exception):
    """Its text ends the sentence "... is not followed, as"."""


class ConfigReader:
    """Reads a file once, however many units include it."""

    def __init__(self, tree: Tree, top_of: Callable[[Path], Path | None]) -> None:
        self.tree = tree
        self._top_of = top_of
        self._configs: dict[Path, Document] = {}
        self._runs: dict[Path, UnitRun] = {}
        self._formulas = Formulas()
        self._others: dict[Path, Document] = {}
        # By unit, the files that functions have asked for.
        self._asked: dict[Path, set[Path]] = {}

    def run(self, unit: Document) -> UnitRun:
        if unit.path not in self._runs:
            folder, asked = unit.path.parent, self._asked.setdefault(unit.path, set())

            def read(file: Path) -> Document:
                asked.add(file)
                return self._others.get(file) or self._others.setdefault(file, Document.read(file))

            files = DataFiles(self._top_of(folder))
            self._runs[unit.path] = UnitRun(
                folder, Budget(folder.name), self._formulas, files, self.tree.boundary, read, Value.via
            )
        return self._runs[unit.path]

    def files_read(self, configs: Sequence[Document]) -> set[Path]:
        """All that the locals and inputs of a unit and its includes read."""
        run = self.run(configs[0])
        for config in configs:
            with suppress(ParseError, EvaluationLimit, RecursionError):
                names = run.names(config, configs[0].path)
                for _ in Value([*names.locals.values(), names.inputs or Value(None)]).parts():
                    run.budget.spend(1)
        return self._asked[configs[0].path]

    def documents(self) -> list[Document]:
        others = (each for path, each in self._others.items() if path.suffix == ".hcl")
        return [*self._configs.values(), *others]

    def read(self, file: Path) -> Document:
        if file not in self._configs:
            if file.suffix == ".json":
                raise NotFollowed(f"{file.name} is in JSON")
            if (data := self.tree.read(file)) is None:
                raise NotFollowed(f"{file.name} {self.tree.unread[file]}")
            self._configs[file] = Document(file, data)
        return self._configs[file]


class PathEvaluator:
    """Evaluates the text of `config` on behalf of `unit`."""

    def __init__(self, reader: ConfigReader, unit: Document, config: Document) -> None:
        self._tree = reader.tree
        self._folder = unit.path.parent
        self._config = config
        self._names = reader.run(unit).names(config, unit.path)

    def code(self, expression: Expression) -> str:
        return self._config.text[expression.start : expression.end]

    def find(self, path: str) -> Path | None:
        return self._tree.find_file(self._folder / path.replace("\\", "/"))

    def existing(self, path: str) -> Path:
        if file := self.find(path):
            return file
        raise NotFollowed(f"{posixpath.basename(path)} is missing")

    def file(self, expression: Expression) -> Path:
        return self.existing(self.text(expression))

    def text(self, expression: Expression) -> str:
        value = self._value(expression)
        if value.string is not None:
            return as_file_name(value.string)
        reason = value.why_unknown
        if function := re.fullmatch(r"(\w+\(\)) is not followed", reason):
            raise NotFollowed(f"a path depends on {function[1]}")
        if "refers to itself" in reason:
            raise NotFollowed(_ENDLESS)
        raise NotFollowed(reason if reason and not value.failed else "a path is computed")

    def pattern(self, expression: Expression) -> str:
        """The text, with ANY_TEXT for each part that cannot be worked out."""
        try:
            return path_text(self._value(expression))
        except (ParseError, EvaluationLimit):
            return ANY_TEXT

    def _value(self, expression: Expression) -> Value:
        try:
            return self._names.evaluate(expression).via()
        except (EvaluationLimit, RecursionError):
            return unknown(_ENDLESS)
