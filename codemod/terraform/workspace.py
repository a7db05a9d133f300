"""One project as Terraform would see it, read no further than the questions asked of it need."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from codemod.iteration import grouped
from codemod.syntax import Document, ParseError
from codemod.terraform.analysis.consumers import Flow
from codemod.terraform.analysis.foreign import ForeignSearch, namesakes
from codemod.terraform.analysis.instances_of import InstanceFinder
from codemod.terraform.config.calls import Calls
from codemod.terraform.config.data_files import DataFiles
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.installed import installed_module
from codemod.terraform.config.modules import Module
from codemod.terraform.config.project import Project, RootConfig, with_new_file
from codemod.terraform.config.provider_knowledge import Knowledge
from codemod.terraform.config.units import UnitBlock, unit_block
from codemod.terraform.eval.expressions import Formulas
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.requirements import Requirements
from codemod.terraform.eval.scopes import Scope


@dataclass(eq=False, slots=True)
class Resource:
    """A block, with all its instances. In a module that is not the user's, `block` is the user's call."""

    block: Declaration
    instances: tuple[Instance, ...]

    @property
    def type(self) -> str:
        return self.instances[0].type


class Workspace:
    """One project: modules that call one another, with their root configurations."""

    def __init__(
        self,
        project: Project,
        knowledge: Knowledge,
        read: Callable[[Path], Document] = Document.read,
        provider_versions: Mapping[str, str] | None = None,
    ) -> None:
        self.project = project
        self.knowledge = knowledge
        self.errors: dict[Path, ParseError | OSError] = {}
        self.formulas = Formulas()
        self.data = DataFiles(project.top)
        self.calls = Calls(project, knowledge.models, self.module)
        self.requirements = Requirements(self.calls, provider_versions or {})
        self.flow = Flow(self)
        # Gives a file as it was before any edit.
        self.read_original = read
        self.read_data = read
        self._provider_versions = provider_versions
        self._documents: dict[Path, Document] = {}
        self._modules: dict[Path, Module] = {}
        self._mentioning: dict[str, list[Module]] = {}
        self._by_declaration: dict[Declaration, Resource] = {}
        self._finder = InstanceFinder(self)
        self._roots: dict[RootConfig, Scope] = {}
        self._unit_blocks: dict[Path, Declaration] = {}
        self._later_configs: dict[RootConfig, RootConfig] = {}
        self._resources: dict[tuple[str, str], list[Resource]] = {}

    def with_files(self, changed: Mapping[Path, Document]) -> Workspace:
        """The project as it would be with other text in some files, which may be new."""
        project = self.project
        for path in changed:
            if not self.loads(path):
                project = with_new_file(project, path)
        later = Workspace(project, self.knowledge, self.read_original, self._provider_versions)
        changed = {name: _named(name, text) for path, text in changed.items() for name in self.names(path)}
        folders = {path.parent for path in changed if path in project.modules.get(path.parent, ())}
        later.data = self.data
        later.formulas.update(self.formulas)
        later._documents = {**self._documents, **changed}
        later._modules = {folder: each for folder, each in self._modules.items() if folder not in folders}
        later._later_configs = self._later_configs
        if project.configs is not self.project.configs:
            step = dict(zip(self.project.configs, project.configs, strict=True))
            later._later_configs = {old: step[new] for old, new in self._later_configs.items()} | step
        return later

    def loads(self, path: Path) -> bool:
        """Whether the file belongs to a module, gives a root its inputs, or is a data file."""
        if self.project.is_data(path):
            return True
        return path in self.project.modules.get(path.parent, ()) or bool(self.flow.configs_reading(path))

    def names(self, path: Path) -> list[Path]:
        """All those under which the project loads a file: several modules may link to one."""
        real = self.project.links.get(path, path)
        return list(dict.fromkeys([path, *filter(self.loads, (real, *self._links_to.get(real, ())))]))

    @cached_property
    def _links_to(self) -> dict[Path, list[Path]]:
        return grouped((target, name) for name, target in self.project.links.items())

    def later_config(self, config: RootConfig) -> RootConfig:
        """A configuration from before some fixes, with the var-files that those have created."""
        return self._later_configs.get(config, config) if self._later_configs else config

    def document(self, path: Path) -> Document | None:
        document = self._documents.get(path)
        if document is None and not (self.errors and path in self.errors):
            try:
                document = self._documents[path] = self.read_original(path)
            except (OSError, ParseError) as error:
                self.errors[path] = error
        return document

    def data_document(self, path: Path) -> Document:
        """Raises OSError or ParseError, which are no errors of the project."""
        return self._documents.get(path) or self._documents.setdefault(path, self.read_data(path))

    def checked_document(self, path: Path) -> Document | None:
        if self.project.is_data(path):
            return self.document(path)
        if document := self.document(path):
            try:
                document.check()
            except ParseError as error:
                self.errors[path] = error
                return None
        return document

    def module(self, folder: Path) -> Module:
        if module := self._modules.get(folder):
            return module
        files = self.project.modules[folder]
        documents = list(filter(None, map(self.document, files)))
        complete = len(documents) == len(files)
        module = self._modules[folder] = Module(folder, documents, self.errors.__setitem__, complete=complete)
        return module

    def modules(self) -> Iterator[Module]:
        """The user's own."""
        return iter(self._all_modules)

    def seen_modules(self, word: str = "") -> list[Module]:
        """The user's own and the installed ones, or those of them whose text holds a word."""
        installed = (module for module in self.calls.installed if module.mentions(word))
        return [*(self.mentioning(word) if word else self._all_modules), *installed]

    def mentioning(self, word: str) -> list[Module]:
        """The user's modules whose text holds a word."""
        if word not in self._mentioning:
            self._mentioning[word] = [module for module in self._all_modules if module.mentions(word)]
        return self._mentioning[word]

    @cached_property
    def _all_modules(self) -> list[Module]:
        return [self.module(folder) for folder in self.project.modules]

    def root_scope(self, config: RootConfig) -> Scope:
        config = self.later_config(config)
        if (root := self._roots.get(config)) is None:
            root = self._roots[config] = Scope(self, config, self.root_module(config))
        return root

    def root_module(self, config: RootConfig) -> Module:
        return installed_module(config.remote.copy) if config.remote else self.module(config.root)

    def unit_block(self, config: RootConfig) -> Declaration:
        """What answers for the remote module of a unit."""
        if config.home not in self._unit_blocks:
            document = self.document(config.terragrunt[0])
            assert document
            self._unit_blocks[config.home] = unit_block(document, self.errors.__setitem__)
        return self._unit_blocks[config.home]

    @cached_property
    def remote_units(self) -> list[list[RootConfig]]:
        """The configurations of each unit whose module is remote."""
        return list(
            grouped((config.home, config) for config in self.project.configs if config.remote).values()
        )

    @cached_property
    def scopes(self) -> list[Scope]:
        return [self.root_scope(config) for config in self.project.configs]

    @cached_property
    def can_defer(self) -> bool:
        """A quick test of whether any data source could be made to wait."""
        return any(module.mentions("depends_on") or module.mentions("data") for module in self.seen_modules())

    def scopes_of(self, module: Module) -> list[Scope]:
        """Every instance of a module, in every root configuration."""
        return self._finder.scopes_of(module)

    def library_scopes_of(self, module: Module) -> list[Scope]:
        """Those of its instances in which callers that cannot be seen have a say."""
        return self._finder.library_scopes_of(module)

    def resources(self, type_: str, kind: str = "resource") -> list[Resource]:
        """The blocks of a type that have an instance, those in installed modules and models too."""
        if (kind, type_) not in self._resources:
            found = [*self._declared(kind, type_), *self._foreign(kind, type_)]
            self._resources[kind, type_] = [resource for resource in found if resource.instances]
        return self._resources[kind, type_]

    def _declared(self, kind: str, type_: str) -> Iterator[Resource]:
        for module in self.mentioning(type_):
            yield from map(self.resource, module.of_type(kind, type_))

    def _foreign(self, kind: str, type_: str) -> Iterator[Resource]:
        search = ForeignSearch(self.calls, kind, type_)
        for module in self._calling_foreign:
            for call in search.calls_in(module):
                yield from (Resource(call, group) for group in search.groups(call, self.scopes_of(module)))
        for configs in self.remote_units:
            if search.holds(self.root_module(configs[0])):
                groups = search.groups_in(map(self.root_scope, configs))
                yield from (Resource(self.unit_block(configs[0]), group) for group in groups)

    @cached_property
    def _calling_foreign(self) -> list[Module]:
        words = {word for model in self.knowledge.models for word in model.keywords}
        installing = set(self.calls.installing)
        return [
            module for module in self.modules() if module in installing or any(map(module.mentions, words))
        ]

    def resource(self, declaration: Declaration) -> Resource:
        if declaration not in self._by_declaration:
            instances = tuple(self._finder.instances_of(declaration))
            self._by_declaration[declaration] = Resource(declaration, instances)
        return self._by_declaration[declaration]

    def counterpart(self, instance: Instance, config: RootConfig | None = None) -> Instance | None:
        """The same instance as one of another root configuration, or of a workspace with edited files."""
        scope: Scope | None = self.root_scope(config or instance.scope.config)
        if scope and isinstance(instance.declaration, UnitBlock):
            return scope.unit_owner if scope.config.remote else None
        if instance.scope.call:
            call = self.counterpart(instance.scope.call, config)
            scope = call.scope.child(call) if call else None
        if scope is None:
            return None
        kind, labels = instance.declaration.kind, instance.declaration.labels
        declaration = scope.module.declaration(kind, *labels)
        if (keyed := scope.keyed(declaration, instance.key)) and not keyed.wildcard:
            return keyed
        candidates = scope.instances_or_disabled(declaration) if declaration else ()
        return next((found for found in candidates if found.key == instance.key), None)

    def siblings(self, instance: Instance) -> tuple[Instance, ...]:
        """All the instances, in any root configuration, that come from the same text as this one."""
        if not instance.editable:
            return namesakes(instance, self.scopes_of(instance.block.module))
        return self.resource(instance.declaration).instances


def _named(name: Path, document: Document) -> Document:
    return document if document.path == name else Document(name, document.data)
