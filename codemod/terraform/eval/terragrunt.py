"""What a Terragrunt unit gives its root module: `inputs`, and the files of its `generate` blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from codemod.syntax import Block, Document, Expression, Object, ParseError, Site, Template
from codemod.syntax.templates import Interpolation
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.config.modules import Module, is_override
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.conversion import NotPlain, from_plain, to_plain
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.values import Lazy, Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


_Settings = dict[str, Site[Expression]]
# Stands for text that is known only when Terragrunt runs. It parses as a name, and is no constraint.
_UNKNOWN = "unknown"


def unit_input(scope: Scope, name: str) -> Value | None:
    given = []
    for path in scope.config.terragrunt:
        document = scope.workspace.checked_document(path)
        if document is None:
            return unknown(f"{path.name} cannot be read")
        if inputs := top_level_attribute(document, "inputs"):
            env = Environment(_UnitNames(document, scope), document)
            value = select(env.evaluate(inputs.node.value), Value(name))
            if not value.failed:
                # Units that cannot be followed may include the same file.
                given.append(value if path == scope.config.terragrunt[0] else _read_only(value, scope.budget))
    if len(given) > 1 and isinstance(given[0].data, list | dict):
        return unknown(f"Terragrunt may merge the values of {name}", *given)
    return given[0] if given else None


def _read_only(value: Value, budget: Budget) -> Value:
    try:
        return from_plain(to_plain(value, budget), budget)
    except NotPlain as error:
        return unknown(error.cause.reason)


class _UnitNames:
    """Locals are read but never edited, as other parts of the unit may use them."""

    def __init__(self, document: Document, scope: Scope) -> None:
        self.budget = scope.budget
        self.formulas = scope.formulas
        self._document = document
        self._local = cache(lambda name: Lazy(self._read_local, name))

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        if names[0] == "local" and len(names) > 1:
            return self._local(names[1]), 2
        return unknown(f"{'.'.join(names)} is known only when Terragrunt runs"), len(names)

    def _read_local(self, name: str) -> Value:
        blocks = (self._document.item(entry) for entry in self._document.outline if entry.type == "locals")
        for block in blocks:
            if isinstance(block, Block) and (local := block.body.attribute(name)):
                return _read_only(Environment(self, self._document).evaluate(local.value), self.budget)
        return unknown(f"local.{name} is not declared")

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return None


def with_generated_files(root: Scope) -> Module:
    """The root module as Terraform finds it after Terragrunt has prepared it."""
    blocks: dict[str, _Settings] = {}
    for path in reversed(root.config.terragrunt):
        if document := root.workspace.checked_document(path):
            blocks.update(_generate_blocks(document))
    if not blocks:
        return root.module
    files = {document.path.name: document for document in root.module.documents}
    for settings in blocks.values():
        values = {name: _evaluator(root, site)(site.node) for name, site in settings.items()}
        name, if_exists, disable = (values.get(key, Value(None)) for key in ("path", "if_exists", "disable"))
        if disable.boolean or not name.string or "contents" not in values:
            continue
        if name.string in files and if_exists.string == "skip":
            continue
        text = values["contents"].string or _known_parts(root, settings["contents"])
        file = Document(root.module.folder / name.string, text.encode("utf-8", "replace"))
        if name.string.endswith((".tf", ".tofu", ".tf.json")) and _parses(file):
            files[name.string] = file
    documents = sorted(files.values(), key=lambda document: is_override(document.path))
    return Module(root.module.folder, documents, root.workspace.errors.__setitem__)


def _generate_blocks(document: Document) -> Iterator[tuple[str, _Settings]]:
    for entry in document.outline:
        if entry.type == "generate" and entry.labels and isinstance(block := document.item(entry), Block):
            yield entry.labels[0], {item.name: Site(document, item.value) for item in block.body.attributes}
    site = top_level_attribute(document, "generate")
    for field in site.node.value.items if site and isinstance(site.node.value, Object) else ():
        if field.name and isinstance(field.value, Object):
            yield field.name, {i.name: Site(document, i.value) for i in field.value.items if i.name}


def _evaluator(root: Scope, site: Site[Expression]) -> Callable[[Expression], Value]:
    return Environment(_UnitNames(site.document, root), site.document).evaluate


def _known_parts(root: Scope, site: Site[Expression]) -> str:
    """A subscription's id that comes from the environment must not hide the constraint beside it."""
    evaluate, text = _evaluator(root, site), ""
    for part in site.node.parts if isinstance(site.node, Template) else ():
        if isinstance(part, str):
            text += part
        elif isinstance(part, Interpolation):
            text += evaluate(part.expression).string or _UNKNOWN
    return text


def _parses(document: Document) -> bool:
    try:
        document.check()
    except ParseError:
        return False
    return bool(document.data)
