"""What a Terragrunt unit gives its root module: `inputs`, and the files of its `generate` blocks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codemod.syntax import Document, Expression, Object, Site, Template
from codemod.syntax.document import parses
from codemod.syntax.templates import Interpolation
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.config.modules import ForeignDocument, Module, is_override
from codemod.terraform.config.paths import auto_var_files
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.terragrunt_names import UnitNames, UnitRun, blocks_of, read_only
from codemod.terraform.eval.values import Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


_Settings = dict[str, Site[Expression]]
# Stands for text that is known only when Terragrunt runs. It parses as a name, and is no constraint.
_UNKNOWN = "unknown"


class Generated(NamedTuple):
    document: Document
    # Its whole text is known, and it is written for certain.
    is_known: bool


class Unit:
    def __init__(self, root: Scope) -> None:
        workspace, config = root.workspace, root.config
        self._root = root
        self._run = UnitRun(
            config.home,
            root.budget,
            root.formulas,
            workspace.data,
            workspace.project.boundary,
            workspace.data_document,
        )

    def input(self, name: str) -> Value | None:
        given, paths = [], self._root.config.terragrunt
        for path in paths:
            document = self._root.workspace.checked_document(path)
            if document is None:
                return unknown(f"{path.name} cannot be read")
            if inputs := self._names(document).inputs:
                value = select(inputs, Value(name))
                if not value.failed:
                    # Units that cannot be followed may include the same file.
                    given.append(value if path == paths[0] else read_only(value))
        if len(given) > 1 and isinstance(given[0].data, list | dict) and self._may_merge_deeply:
            return unknown(f"Terragrunt may merge the values of {name}", *given)
        return given[0] if given else None

    @cached_property
    def own_inputs(self) -> Value | None:
        """Those in the unit's own file."""
        document = self._root.workspace.checked_document(self._root.config.terragrunt[0])
        return self._names(document).inputs if document else None

    @cached_property
    def source(self) -> tuple[str | None, ...]:
        """The `source` and the `version` in each of its files. Only good for telling whether they change."""
        root = self._root
        documents = filter(None, map(root.workspace.checked_document, root.config.terragrunt))
        return tuple(
            self._names(document).evaluate(item.value).string
            for document in documents
            for block in blocks_of(document, "terraform")
            for item in block.body.attributes
            if item.name in ("source", "version")
        )

    @cached_property
    def generated(self) -> dict[str, Generated]:
        """The files that its `generate` blocks write, by name."""
        root, blocks = self._root, dict[str, _Settings]()
        for document in filter(None, map(root.workspace.checked_document, reversed(root.config.terragrunt))):
            blocks.update(_generate_blocks(document))
        present = {document.path.name for document in root.module.documents}
        present.update(path.name for path in root.config.var_files)
        files = {}
        for settings in blocks.values():
            values = {name: self._names(site.document).evaluate(site.node) for name, site in settings.items()}
            path, if_exists, off = (values.get(key, Value(None)) for key in ("path", "if_exists", "disable"))
            name = (path.string or "").removeprefix("./")
            if off.boolean or not name or "contents" not in values:
                continue
            if name in present and if_exists.string == "skip":
                continue
            whole = values["contents"].string
            text = self._known_parts(settings["contents"]) if whole is None else whole
            document = ForeignDocument(root.module.folder / name, text.encode("utf-8", "replace"))
            is_known = bool(whole) and off.known and if_exists.known and parses(document)
            files[name] = Generated(document, is_known)
        return files

    def generated_setting(self, name: str, rival: str | None) -> Value | None:
        """What a generated var-file gives a variable, unless the automatic var-file `rival` is stronger."""
        for file in reversed(auto_var_files({*self.generated, rival or ""})):
            if file not in self.generated:
                break
            document, is_known = self.generated[file]
            if not is_known:
                return unknown(f"the {file} that Terragrunt generates is not known")
            if setting := top_level_attribute(document, name):
                return read_only(self._root.evaluate(setting.at(setting.node.value)))
        return None

    @cached_property
    def generated_code(self) -> Module:
        """What the generated files declare, as far as they are known."""
        files = (each for name, each in self.generated.items() if _is_code(name) and each.is_known)
        return Module(self._root.module.folder, [each.document for each in files])

    def _names(self, document: Document) -> UnitNames:
        return self._run.names(document, self._root.config.terragrunt[0])

    @cached_property
    def _may_merge_deeply(self) -> bool:
        """By default an input takes the place of an included one."""
        unit = self._root.workspace.checked_document(self._root.config.terragrunt[0])
        found = (
            block.body.attribute("merge_strategy") for block in (blocks_of(unit, "include") if unit else ())
        )
        return any(
            getattr(each.value, "literal", None) not in ("shallow", "no_merge") for each in found if each
        )

    def _known_parts(self, site: Site[Expression]) -> str:
        """A subscription's id that comes from the environment must not hide the constraint beside it."""
        names, text = self._names(site.document), ""
        for part in site.node.parts if isinstance(site.node, Template) else ():
            if isinstance(part, str):
                text += part
            elif isinstance(part, Interpolation):
                text += names.evaluate(part.expression).string or _UNKNOWN
        return text


def with_generated_files(root: Scope) -> Module:
    """The root module as Terraform finds it after Terragrunt has prepared it."""
    if not root.config.terragrunt or not root.unit.generated:
        return root.module
    files = {document.path.name: document for document in root.module.documents}
    for name, (document, _) in root.unit.generated.items():
        if _is_code(name) and document.data and parses(document):
            files[name] = Document(document.path, document.data)
    documents = sorted(files.values(), key=lambda document: is_override(document.path))
    return Module(root.module.folder, documents, root.workspace.errors.__setitem__)


def _is_code(name: str) -> bool:
    return name.endswith((".tf", ".tofu", ".tf.json"))


def _generate_blocks(document: Document) -> Iterator[tuple[str, _Settings]]:
    for block in blocks_of(document, "generate"):
        if block.labels:
            yield block.labels[0], {item.name: Site(document, item.value) for item in block.body.attributes}
    site = top_level_attribute(document, "generate")
    for field in site.node.value.items if site and isinstance(site.node.value, Object) else ():
        if field.name and isinstance(field.value, Object):
            yield field.name, {i.name: Site(document, i.value) for i in field.value.items if i.name}
