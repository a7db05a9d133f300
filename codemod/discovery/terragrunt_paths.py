"""Works out the paths in a Terragrunt file: strings, locals and the functions that name folders."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from codemod.discovery.tree import Tree, relative_name
from codemod.syntax import (
    Block,
    Call,
    Document,
    Expression,
    GetAttr,
    Interpolation,
    Parenthesized,
    ParseError,
    Template,
    Variable,
    static_path,
)
from codemod.terraform.config.paths import ANY_TEXT, as_file_name

# Locals may refer to one another in a ring, or double at each step.
_MAX_STEPS = 200


class NotFollowed(Exception):
    """Its text ends the sentence "... is not followed, as"."""


class Config:
    """A Terragrunt file. Only the blocks that are asked for are parsed."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path

    def blocks(self, kind: str) -> list[Block]:
        items = (self.document.item(entry) for entry in self.document.outline if entry.type == kind)
        return [item for item in items if isinstance(item, Block)]


class ConfigReader:
    """Reads a file once, however many units include it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._configs: dict[Path, Config] = {}

    def documents(self) -> list[Document]:
        return [config.document for config in self._configs.values()]

    def read(self, file: Path) -> Config:
        if file not in self._configs:
            if file.suffix == ".json":
                raise NotFollowed(f"{file.name} is in JSON")
            if (data := self.tree.read(file)) is None:
                raise NotFollowed(f"{file.name} {self.tree.unread[file]}")
            self._configs[file] = Config(Document(file, data))
        return self._configs[file]


class PathEvaluator:
    """Evaluates the text of `config` on behalf of `unit`. `parents` are the includes that it may speak of."""

    def __init__(
        self, reader: ConfigReader, unit: Config, config: Config, parents: Sequence[Config] = ()
    ) -> None:
        self._reader = reader
        self._tree = reader.tree
        self._unit = unit
        self._folder = unit.path.parent
        self._config = config
        self._parents = parents
        self._steps = 0
        self._is_lenient = False

    def code(self, expression: Expression) -> str:
        return self._config.document.text[expression.start : expression.end]

    def find(self, path: str) -> Path | None:
        return self._tree.find_file(self._folder / path.replace("\\", "/"))

    def existing(self, path: str) -> Path:
        if file := self.find(path):
            return file
        raise NotFollowed(f"{posixpath.basename(path)} is missing")

    def file(self, expression: Expression) -> Path:
        return self.existing(self.text(expression))

    def text(self, expression: Expression) -> str:
        self._steps = 0
        return self._text(expression)

    def pattern(self, expression: Expression) -> str:
        """The text, with ANY_TEXT for each part that cannot be worked out."""
        self._is_lenient = True
        try:
            return self.text(expression)
        finally:
            self._is_lenient = False

    def _text(self, part: object) -> str:
        try:
            return self._work_out(part)
        except (NotFollowed, ParseError):
            if self._is_lenient:
                return ANY_TEXT
            raise

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise NotFollowed("a path refers to itself or takes too many steps")

    def _work_out(self, part: object) -> str:
        self._step()
        match part:
            case str():
                return as_file_name(part)
            case Template():
                return "".join([self._text(piece) for piece in part.parts])
            case Interpolation() | Parenthesized():
                return self._text(part.expression)
            case GetAttr() if isinstance(part.target, Variable) and part.target.name == "local":
                return self._text(self._local(part.name))
            case GetAttr() if isinstance(part.target, GetAttr) and part.target.name == "locals":
                return self._foreign_local(part.target.target, part.name)
            case Call():
                arguments = [self._text(argument) for argument in part.arguments]
                if part.name == "format" or ANY_TEXT not in "".join(arguments):
                    return self._call(part.name, arguments)
        raise NotFollowed("a path is computed")

    def _foreign_local(self, holder: Expression, name: str) -> str:
        other = self._other_file(holder)
        other._steps, other._is_lenient = self._steps, self._is_lenient
        try:
            return other._text(other._local(name))
        finally:
            self._steps = other._steps

    def _other_file(self, holder: Expression) -> "PathEvaluator":
        """That of an exposed include, or of `read_terragrunt_config`."""
        self._step()
        if isinstance(holder, Call) and holder.name == "read_terragrunt_config" and holder.arguments:
            config = self._reader.read(self.existing(self._text(holder.arguments[0])))
            return PathEvaluator(self._reader, config, config)
        match static_path(holder):
            case ("local", str(name)):
                return self._other_file(self._local(name))
            case ("include", *labels):
                for block in self._config.blocks("include"):
                    if list(block.labels) == labels and (path := block.body.attribute("path")):
                        config = self._reader.read(self.existing(self._text(path.value)))
                        return PathEvaluator(self._reader, self._unit, config, [config])
        raise NotFollowed("a path is computed")

    def _local(self, name: str) -> Expression:
        for block in self._config.blocks("locals"):
            if attribute := block.body.attribute(name):
                return attribute.value
        raise NotFollowed(f"local.{name} is not defined")

    def _call(self, name: str, arguments: list[str]) -> str:
        match name, arguments:
            case "get_terragrunt_dir" | "get_original_terragrunt_dir", []:
                return self._folder.as_posix()
            case "get_repo_root", []:
                return self._repository().as_posix()
            case "get_path_to_repo_root", []:
                return relative_name(self._repository(), self._folder)
            case "get_path_from_repo_root", []:
                return relative_name(self._folder, self._repository())
            case "get_parent_terragrunt_dir", _:
                return self._parent().as_posix()
            case "path_relative_to_include", _:
                return relative_name(self._folder, self._parent())
            case "path_relative_from_include", _:
                return relative_name(self._parent(), self._folder)
            case "find_in_parent_folders", _:
                return self._find_above(*(arguments[:2] or ["terragrunt.hcl"]))
            case "dirname", [path]:
                return posixpath.dirname(path) or "."
            case "basename", [path]:
                return posixpath.basename(path.rstrip("/"))
            case "abspath", [path]:
                return posixpath.normpath((self._folder / path).as_posix())
            case "lower", [text]:
                return text.lower()
            case "trimprefix", [text, prefix]:
                return text.removeprefix(prefix)
            case "trimsuffix", [text, suffix]:
                return text.removesuffix(suffix)
            case "format", [form, *values] if form.count("%") == form.count("%s") == len(values):
                return form % tuple(values)
        raise NotFollowed(f"a path depends on {name}()")

    def _repository(self) -> Path:
        if repository := self._tree.repository(self._folder):
            return repository
        raise NotFollowed("a path needs the root of a git repository, and there is none")

    def _parent(self) -> Path:
        folders = {parent.path.parent for parent in self._parents} or {self._folder}
        if len(folders) > 1:
            raise NotFollowed("a path depends on one of several includes")
        return folders.pop()

    def _find_above(self, name: str, fallback: str | None = None) -> str:
        for folder in list(self._tree.ancestry(self._folder))[1:]:
            if self._tree.find_file(folder / name) or self._tree.follow(folder, name):
                return (folder / name).as_posix()
        if fallback is None:
            raise NotFollowed(f"no folder above holds {name}")
        return fallback
