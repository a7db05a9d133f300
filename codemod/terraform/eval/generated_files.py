"""The files that Terragrunt's `generate` blocks put into a unit's root module."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from codemod.syntax import Block, Document, Expression, Object, ParseError, Site, Template
from codemod.syntax.templates import Interpolation
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.config.modules import Module, is_override
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.terragrunt import _UnitNames
from codemod.terraform.eval.values import Value

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope

_Settings = dict[str, Site[Expression]]
# Stands for text that is known only when Terragrunt runs. It parses as a name, and is no constraint.
_UNKNOWN = "unknown"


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
