"""The calls that no literal `source` in a module shows: computed sources, and the components of a stack."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from codemod.discovery.constants import Constants, open_module
from codemod.discovery.modules import ModuleGraph, ModuleSketch
from codemod.discovery.output_reads import reads
from codemod.discovery.tree import Folder, Tree
from codemod.discovery.unseen_calls import UnseenCall, probable_calls
from codemod.discovery.var_files import VarFileKeys
from codemod.syntax import Block, Document, Object, ParseError, Site
from codemod.terraform.config.file_names import ANY_TEXT, STACK_SUFFIXES
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import is_local
from codemod.terraform.config.project import RootConfig

_META_ARGUMENTS = frozenset({"count", "depends_on", "for_each", "providers", "source", "version"})


class ComputedSources:
    """Joins a call to its module where the files decide the source."""

    def __init__(
        self,
        tree: Tree,
        graph: ModuleGraph,
        keys: VarFileKeys,
        walked: Sequence[Folder],
        units: Sequence[RootConfig],
    ) -> None:
        self._tree = tree
        self._graph = graph
        self._keys = keys
        self._walked = walked
        self._units = units

    def follow(self) -> Iterator[UnseenCall]:
        """Yields those that are left."""
        # The list grows when a source leads out of the walk.
        for sketch in self._graph.computing:
            module = open_module(self._tree, sketch)
            if not module.check():
                yield from (call for each in module.documents for call in probable_calls(each, computed=True))
            yield from self._calls(sketch, module)

    def _calls(self, sketch: ModuleSketch, module: Module) -> Iterator[UnseenCall]:
        constants = Constants(module, partial(self._is_set, sketch))
        for call in module.declarations("module"):
            if call.constant("source") is not None or not (site := call.expression("source")):
                continue
            source = constants.text(site)
            if ANY_TEXT in source or source.startswith("/"):
                found = tuple(reads(module.documents, f"module.{call.name}"))
                given = frozenset(call.attribute_names()) - _META_ARGUMENTS
                yield UnseenCall(site.path, site.line, source, "its source is computed", given, found)
            elif is_local(source):
                self._graph.link(sketch, call.name, source)

    def _is_set(self, sketch: ModuleSketch, name: str) -> bool:
        is_given_inputs = any(config.root == sketch.path for config in self._units)
        # One with no marks of a root may be called from a source that is yet to be worked out.
        is_root = not sketch.callers and (sketch.has_provider or sketch.is_deployed)
        return is_given_inputs or name in self._var_file_keys or (not is_root and self._is_passed(name))

    def _is_passed(self, name: str) -> bool:
        argument = re.compile(rb'(?<![\w.-])%s"?\s*[=:]' % re.escape(name.encode()))
        callers = (each for each in self._graph.modules.values() if each.callees or each.computes_a_source)
        texts = (self._tree.read(f) or b"" for m in callers for f in m.files)
        return any(map(argument.search, texts))

    @cached_property
    def _var_file_keys(self) -> frozenset[str]:
        return self._keys.of(folder.path / name for folder in self._walked for name in folder.var_files)


def components(tree: Tree, folder: Folder) -> Iterator[UnseenCall]:
    """Those of the Terraform stack in a folder."""
    files = [folder.path / name for name in folder.other_files if name.endswith(STACK_SUFFIXES)]
    documents = [Document(file, tree.read(file) or b"") for file in files]
    for document in documents:
        try:
            document.check()
        except ParseError:
            yield from probable_calls(document)
            continue
        constants = Constants(Module(folder.path, [document], lambda _path, _error: None), lambda _: True)
        for block in (document.item(entry) for entry in document.outline if entry.type == "component"):
            if isinstance(block, Block) and block.labels and (source := block.body.attribute("source")):
                site = Site(document, source.value)
                found = tuple(reads(documents, f"component.{block.labels[0]}"))
                why = "it is a component of a stack"
                yield UnseenCall(site.path, site.line, constants.text(site), why, _inputs(block), found)


def _inputs(component: Block) -> frozenset[str] | None:
    if not (inputs := component.body.attribute("inputs")):
        return frozenset()
    names = [item.name for item in inputs.value.items] if isinstance(inputs.value, Object) else [None]
    return None if None in names else frozenset(filter(None, names))
