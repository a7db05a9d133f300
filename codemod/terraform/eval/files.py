"""The functions that read files, and those that decode their text."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from codemod.syntax import Call, Document, Expression, ParseError, Site, Template
from codemod.syntax.data_values import DataScalar, DataTree, Unclear, read_data, value_of
from codemod.syntax.nodes import Token
from codemod.syntax.parser import parse_template
from codemod.terraform.config.data_files import LANGUAGES, DataFiles, UnreadFile
from codemod.terraform.config.modules import ForeignDocument
from codemod.terraform.config.paths import ANY_TEXT, as_file_name, fits, source_path
from codemod.terraform.config.references import DECODERS, FILE_FUNCTIONS
from codemod.terraform.config.types import BOOL, STRING, made
from codemod.terraform.eval.environment import Environment, Namespace
from codemod.terraform.eval.values import Lazy, Unknown, Value, unknown

FUNCTIONS = FILE_FUNCTIONS | DECODERS | {"abspath"}
_ARGUMENT_COUNTS = {"fileset": 2, "templatefile": 2}
_TYPES = {"fileexists": BOOL, "fileset": made("set", STRING), "templatefile": None}
_NO_FILE = ForeignDocument(Path(), b"")
_DEEPEST_PATH = 8


class FileText(Expression):
    """The origin of a whole file's text. `pattern` is its path, with ANY_TEXT for what is unknown."""

    __slots__ = ("pattern",)

    def __init__(self, pattern: str) -> None:
        super().__init__((Token("FILE", "", 0, 0),))
        self.pattern = pattern


def may_be_text_of(path: Path) -> Callable[[Value], bool]:
    name = str(path)
    return lambda value: (
        value.origin is not None
        and isinstance(node := value.origin.node, FileText)
        and fits(node.pattern, name)
    )


@dataclass(eq=False, slots=True)
class AbsolutePath(Unknown):
    """Its text differs from one checkout to the next, but the file that it names does not."""

    location: str = ""


def absolute(location: Path | str, *inputs: Value) -> Value:
    data = AbsolutePath("it depends on where the repository is", not_null=True, location=str(location))
    return Value(data, inputs=inputs, type=STRING)


def path_text(value: Value, depth: int = 0) -> str:
    """With ANY_TEXT for the parts that are unknown."""
    if isinstance(value.data, AbsolutePath):
        return value.data.location
    if value.string is not None:
        return as_file_name(value.string)
    node = value.origin.node if value.origin and depth < _DEEPEST_PATH else None
    if isinstance(node, Template) and len(node.parts) == len(value.inputs):
        return "".join(path_text(piece, depth + 1) for piece in value.inputs)
    if isinstance(node, Call) and node.name == "format" and 0 < len(node.arguments) == len(value.inputs):
        form, *parts = (path_text(piece, depth + 1) for piece in value.inputs)
        if form.count("%") == form.count("%s") == len(parts):
            return form % tuple(parts)
    return ANY_TEXT


@dataclass(eq=False, slots=True)
class FileReader:
    """Calls the functions for one instance of a module."""

    namespace: Namespace
    files: DataFiles
    read: Callable[[Path], Document]
    # Where relative paths start. None if that is not known.
    home: Path | None
    # Whether a file's scalars may be edited for this reader.
    is_editable: Callable[[Path], bool] = lambda _: False
    # Terragrunt copies the files of this folder over those of `home`.
    overlay: Path | None = None

    def call(self, name: str, arguments: Sequence[Value]) -> Value | None:
        """None leaves the call to the other functions."""
        if len(arguments) != _ARGUMENT_COUNTS.get(name, 1) or any(each.failed for each in arguments):
            return None
        if name in DECODERS:
            return self._decode(name.removesuffix("decode"), arguments[0])
        if self.home is None:
            return None
        path = path_text(arguments[0])
        if ANY_TEXT in path:
            return _unknown_file(name, path, arguments)
        if name == "abspath":
            return absolute(source_path(self.home, path), *arguments)
        located = None
        try:
            if path.startswith("~"):
                raise UnreadFile("is outside the repository", is_fault=False)
            located = self._locate(self.home, path)
            result = self._of_file(name, located, source_path(self.home, path), arguments)
        except UnreadFile as error:
            if located and error.is_fault and name in ("file", "fileset", "templatefile"):
                self.files.problems[located] = str(error)
            # The name may be part of a secret.
            result = unknown(f"the file of {name}() {error}", *arguments[1:])
        result = result.via(inputs=(arguments[0],))
        if not result.known and result.type is None:
            result.type = _TYPES.get(name, STRING)
        return result

    def _locate(self, home: Path, path: str) -> Path:
        if self.overlay and not path.startswith(("/", "..")):
            copied = self.files.locate(source_path(self.overlay, path))
            if os.path.isfile(copied):  # noqa: PTH113
                return copied
        return self.files.locate(source_path(home, path))

    def _of_file(self, name: str, path: Path, written: str, arguments: Sequence[Value]) -> Value:
        if name == "fileset":
            if (pattern := arguments[1].string) is None or "\0" in pattern or self.overlay:
                return unknown("the files of fileset() are not known", arguments[1])
            names = self.files.matching(written, pattern)
            self.namespace.budget.spend(len(names))
            found = [Value(normalize("NFC", each)) for each in names]
            return Value(found, inputs=(arguments[1],), type=_TYPES[name])
        if name == "fileexists":
            return Value(self._exists(path))
        text = self._text(path)
        if name == "templatefile":
            return self._render(text, arguments[1]).via(inputs=(text,))
        return text if name == "file" else unknown(f"{name}() is not followed", text)

    def _exists(self, path: Path) -> bool:
        try:
            self.files.read(path, self.read)
        except UnreadFile as error:
            if not error.is_missing and not os.path.isfile(path):  # noqa: PTH113
                raise
            return not error.is_missing
        return True

    def _text(self, path: Path) -> Value:
        document = self.files.read(path, self.read)
        self.namespace.budget.grant(document, len(document.data))
        return Value(normalize("NFC", document.text), Site(document, FileText(str(path))))

    def _render(self, text: Value, variables: Value) -> Value:
        assert text.origin
        document = text.origin.document
        if not isinstance(variables.data, dict):
            return unknown("the variables of templatefile() are not known", variables)
        if (key := (document, "template")) not in self.files.results:
            try:
                # No fix edits a template.
                self.files.results[key] = Site(
                    ForeignDocument(document.path, document.data), parse_template(document.text)
                )
            except ParseError as error:
                self.files.results[key] = _unparsed(error)
        template = self.files.results[key]
        if not isinstance(template, Site):
            raise UnreadFile(str(template))
        names = {name: Lazy(Value.inside, item, variables) for name, item in variables.data.items()}
        return Environment(_TemplateNames(self.namespace), template.document, names).evaluate(template.node)

    def _decode(self, language: str, text: Value) -> Value | None:
        origin = text.origin
        if origin and isinstance(origin.node, FileText) and text.string is not None:
            document = origin.document
            is_editable = LANGUAGES.get(document.path.suffix) == language and self.is_editable(document.path)
            if (key := (document, language)) not in self.files.results:
                self.files.results[key] = _tree(document.text, language)
            tree: DataTree | ParseError = self.files.results[key]  # type: ignore[assignment]
            if isinstance(tree, ParseError):
                self.files.problems[document.path] = _unparsed(tree)
                return unknown(f"{document.path.name} does not parse", text)
            # Each scalar rests on its own text alone.
            return (
                _value(tree, document).via(text.trail, text.inputs) if is_editable else _computed(tree, text)
            )
        if isinstance(text.data, _SomeFile):
            return unknown(text.why_unknown, text, _some_text(text.data.ending))
        if language == "json" or text.string is None:
            return None
        self.namespace.budget.spend(len(text.string) // 16)
        tree = _tree(text.string, language)
        return (
            unknown("the text is not YAML that is followed", text)
            if isinstance(tree, ParseError)
            else _computed(tree, text)
        )


@dataclass(eq=False, slots=True)
class _SomeFile(Unknown):
    """The text of a file whose path is not known."""

    ending: str = ""


def _unknown_file(name: str, path: str, arguments: Sequence[Value]) -> Value | None:
    """A path of which nothing is known is taken to be a data file's only once its text is decoded."""
    if name in ("abspath", "fileexists", "fileset"):
        return None
    ending = path.rpartition(ANY_TEXT)[2].rpartition("/")[2]
    inputs = (*arguments, _some_text(ending)) if ending else tuple(arguments)
    data = _SomeFile(f"this use of {name}() is not followed, as its path is unknown", ending=ending)
    return Value(data, inputs=inputs, type=_TYPES.get(name, STRING))


def _some_text(ending: str) -> Value:
    return Value(None, Site(_NO_FILE, FileText(ANY_TEXT + ending)))


def _unparsed(error: ParseError) -> str:
    # The cause of a syntax error may quote the file.
    cause = f" ({error.cause})" if '"' not in error.cause else ""
    return f"does not parse at line {error.line}{cause}"


def _tree(text: str, language: str) -> DataTree | ParseError:
    try:
        return read_data(text, language)
    except ParseError as error:
        return error


def _computed(tree: DataTree, text: Value) -> Value:
    return _value(tree, None).via(inputs=(text,))


def _value(tree: DataTree, document: Document | None) -> Value:
    """With a document, the scalars have their origins in it."""
    if isinstance(tree, dict):
        return Value({normalize("NFC", key): Lazy(_value, item, document) for key, item in tree.items()})
    if isinstance(tree, list):
        return Value([Lazy(_value, item, document) for item in tree])
    if isinstance(tree, Unclear):
        return unknown("this form of a number, a time or a tag is not followed")
    if not isinstance(tree, DataScalar):
        return Value(normalize("NFC", tree) if isinstance(tree, str) else tree)
    value = _value(value_of(tree), None)
    value.origin = Site(document, tree) if document else None
    return value


class _TemplateNames:
    """A template has the caller's functions, and none of its names."""

    def __init__(self, caller: Namespace) -> None:
        self.budget = caller.budget
        self.formulas = caller.formulas
        self._caller = caller

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        return unknown(f"the template is not given {names[0]}"), 1

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return self._caller.call_function(function, arguments)
