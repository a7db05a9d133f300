"""One instance of a module in one root configuration."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from codemod.syntax import Expression, Site
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.installed import InstalledModule
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import ANY_TEXT, source_path
from codemod.terraform.config.project import RootConfig
from codemod.terraform.config.references import DECODERS
from codemod.terraform.config.registry_models import ModelModule
from codemod.terraform.config.versions import Versions
from codemod.terraform.eval import files
from codemod.terraform.eval.budget import MAX_MODULE_DEPTH, Budget
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.loops import (
    Repeat,
    count_repeats,
    disabled_repeat,
    each_repeats,
    enabled_repeats,
)
from codemod.terraform.eval.stacks import Component
from codemod.terraform.eval.terragrunt import Unit
from codemod.terraform.eval.terragrunt_names import read_only
from codemod.terraform.eval.values import Lazy, Step, Unknown, Value, failure, one_of, unknown
from codemod.terraform.eval.variables import variable_value

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

STEPS_PER_SCOPE = 50

ModulePath = Sequence[tuple[str, str | int | None]]


class Scope:
    def __init__(
        self,
        workspace: Workspace,
        config: RootConfig,
        module: Module,
        call: Instance | None = None,
        release: Versions | None = None,
    ) -> None:
        self.workspace = workspace
        self.config = config
        self.module = module
        # The instance of the `module` block that this is the inside of.
        self.call = call
        # For a model, the releases that the call may get. For an installed module its own, if that is known.
        self.release = release
        if isinstance(module, InstalledModule) and module.release:
            self.release = Versions.parse(module.release)
        self.root: Scope = call.scope.root if call else self
        self.depth: int = call.scope.depth + 1 if call else 0
        # The start of the keys that `modules.json` gives its calls.
        self._prefix: str = f"{call.scope._prefix}{call.declaration.name}." if call else ""
        self.certain: bool = call.certain if call else True
        self.disabled: bool = call.disabled if call else False
        self.budget: Budget = self.root.budget if call else Budget(config.root.name)
        self.formulas = workspace.formulas
        self.budget.grant(module, module.size)
        self.budget.spend(STEPS_PER_SCOPE)
        self._values: dict[tuple[str, ...], Value] = {}
        self._repetitions: dict[Declaration, Value] = {}
        self._instances: dict[Declaration, list[Instance]] = {}
        self._disabled: dict[Declaration, Instance] = {}
        self._children: dict[Instance, Scope | None] = {}
        self._by_key: dict[Declaration, dict[str | int | None, Instance]] = {}

    def evaluate(self, site: Site[Expression]) -> Value:
        return Environment(self, site.document).evaluate(site.node)

    def provider_versions(self, provider: str) -> Versions:
        return self.workspace.requirements.provider(self.root, provider)

    @property
    def terraform_versions(self) -> Versions:
        return self.workspace.requirements.terraform(self.root)

    def instances(self, declaration: Declaration) -> list[Instance]:
        if declaration not in self._instances:
            repeats = self._repeats(declaration)
            self._instances[declaration] = [Instance(self, declaration, repeat) for repeat in repeats]
        return self._instances[declaration]

    def instances_or_disabled(self, declaration: Declaration) -> list[Instance]:
        """A block that is switched off still shows what it would use."""
        if instances := self.instances(declaration):
            return instances
        if declaration not in self._disabled:
            name = "count" if declaration.attribute("count") else "each"
            repeat = disabled_repeat(self.repetition(declaration) or Value(None), name)
            if declaration.enabled:
                repeat = Repeat(None, {}, certain=False, disabled=True)
            self._disabled[declaration] = Instance(self, declaration, repeat)
        return [self._disabled[declaration]]

    def repetition(self, declaration: Declaration) -> Value | None:
        """The value of its count, its for_each or its `enabled`."""
        if (site := declaration.repetition) is None:
            return None
        if declaration not in self._repetitions:
            self._repetitions[declaration] = Lazy(self.evaluate, site)
        return self._repetitions[declaration]

    def _repeats(self, declaration: Declaration) -> list[Repeat]:
        repetition = self.repetition(declaration)
        if repetition is None:
            return [Repeat(None, {})]
        if declaration.expression("count"):
            return count_repeats(repetition, self.budget)
        if declaration.expression("for_each"):
            return each_repeats(repetition, "each", self.budget)
        return enabled_repeats(repetition)

    def child(self, call: Instance) -> Scope | None:
        """The inside of a module call, if it can be read."""
        if call not in self._children:
            module, release = self.workspace.calls.callee_at(
                call.declaration, self.config.home, self._prefix + call.declaration.name
            )
            followed = module is not None and module.check() and not self._within(module)
            self._children[call] = (
                Scope(self.workspace, self.config, module, call, release) if module and followed else None
            )
        return self._children[call]

    def children(self, declaration: Declaration) -> list[Scope]:
        return [child for call in self.instances(declaration) if (child := self.child(call))]

    def outer_calls(self) -> Iterator[Instance]:
        """The module calls that lead here, innermost first."""
        scope = self
        while scope.call:
            yield scope.call
            scope = scope.call.scope

    def contains(self, instance: Instance) -> bool:
        inner: Scope | None = instance.scope
        while inner and inner is not self:
            inner = inner.call.scope if inner.call else None
        return inner is self

    def _within(self, module: Module) -> bool:
        if self.module is module or self.depth >= MAX_MODULE_DEPTH:
            return True
        return self.call is not None and self.call.scope._within(module)

    def find(
        self, modules: ModulePath, mode: str, type_: str, name: str, key: str | int | None
    ) -> Instance | None:
        """The instance that a plan's address names."""
        scope = self.find_scope(modules)
        return scope.keyed(scope.module.declaration(mode, type_, name), key) if scope else None

    def find_scope(self, modules: ModulePath) -> Scope | None:
        scope: Scope | None = self
        for name, key in modules:
            call = scope.keyed(scope.module.declaration("module", name), key) if scope else None
            scope = call.scope.child(call) if call else None
        return scope

    def keyed(self, declaration: Declaration | None, key: str | int | None) -> Instance | None:
        if declaration is None:
            return None
        if declaration not in self._by_key:
            self._by_key[declaration] = {found.key: found for found in self.instances(declaration)}
        instances = self._by_key[declaration]
        found = instances.get(key) or instances.get(None)
        if found and found.wildcard:
            return found if key is not None else None
        return found if found and found.key == key else None

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        if type(names) is tuple and (value := self._values.get(names)):
            return value, len(names)
        first = names[0]
        if first == "resource" and len(names) > 2:
            return self.resolve(names[1:3])[0], 3
        taken = 3 if first in ("data", "ephemeral") else 2
        key = tuple(names[:taken])
        if key not in self._values:
            if len(key) < taken:
                return unknown(f"{'.'.join(key)} is not followed"), len(key)
            self._values[key] = Lazy(self._resolve, key)
        return self._values[key], taken

    def variables_read(self) -> list[str]:
        return [key[1] for key in self._values if key[0] == "var"]

    def _resolve(self, names: tuple[str, ...]) -> Value:
        kind, *labels = names
        if kind == "path" and self.module.editable and labels[0] in ("cwd", "module", "root"):
            return self._path(labels[0])
        if names == ("path", "module") and isinstance(self.module, InstalledModule) and self.module.data.top:
            return files.absolute(self.module.data.top)
        if kind in ("path", "terraform", "tofu", "self", "each", "count"):
            return unknown(f"{'.'.join(names)} is known only when Terraform runs")
        if kind == "local":
            if local := self.module.local(labels[0]):
                return self.evaluate(local.at(local.node.value))
        elif kind == "var":
            if declaration := self.module.declaration("variable", *labels):
                return variable_value(self, declaration)
        elif kind in ("module", "data", "ephemeral"):
            if declaration := self.module.declaration(kind, *labels):
                return self._repeated(declaration)
        elif declaration := self.module.declaration("resource", *names):
            return self._repeated(declaration)
        if self.call is None and self.config.terragrunt and (generated := self._generated(kind, labels[0])):
            return read_only(generated)
        # In a model, a name that this release lacks is one for `try` to pass over.
        return (failure if self.module.partial else unknown)(f"{'.'.join(names)} is not declared")

    def _generated(self, kind: str, name: str) -> Value | None:
        """A local or a variable that a `generate` block of Terragrunt declares."""
        module = self.unit.generated_code
        if kind == "local" and (local := module.local(name)):
            return self.evaluate(local.at(local.node.value))
        variable = module.declaration("variable", name) if kind == "var" else None
        return variable_value(self, variable) if variable else None

    @cached_property
    def unit(self) -> Unit:
        """Only for the root of a Terragrunt unit."""
        return Unit(self)

    @cached_property
    def unit_owner(self) -> Instance:
        """Only for the root of a unit whose module is remote. It stands where a call of that module would."""
        block = self.workspace.unit_block(self.config)
        scope = Scope(self.workspace, self.config, block.module)
        scope.root = self
        return scope.instances(block)[0]

    @cached_property
    def component(self) -> Component:
        """Only for the root of a stack's component."""
        return Component(self)

    def _path(self, name: str) -> Value:
        root = self.config.root
        if name == "cwd":
            return files.absolute(root)
        folder = self.module.folder if name == "module" else root
        path = os.path.relpath(folder, root).replace(os.sep, "/")
        return Value(path, trail=(Step(f"path.{name}", None, silent=True),))

    def _repeated(self, declaration: Declaration) -> Value:
        instances = self.instances(declaration)
        values: list[Value] = [Lazy(self._object, instance) for instance in instances]
        repetition = self.repetition(declaration)
        if repetition is None:
            return values[0]
        if declaration.enabled:
            # What is switched off reads as null.
            if instances and not repetition.known:
                reason = f"{declaration.address} may not exist: {repetition.why_unknown}"
                return one_of(reason, (values[0], Value(None)), repetition)
            return (values[0] if instances else Value(None)).via(inputs=(repetition,))
        shape = (repetition.shape,)
        if any(instance.wildcard for instance in instances):
            reason = f"the instances of {declaration.address} are unknown: {repetition.why_unknown}"
            each = values[0] if len(values) == 1 else None
            return Value(Unknown(reason.removesuffix(": "), each=each), inputs=shape)
        keyed = {str(instance.key): value for instance, value in zip(instances, values, strict=True)}
        if instances and not repetition.known and not any(instance.certain for instance in instances):
            reason = f"{declaration.address} may not exist: {repetition.why_unknown}"
            return Value(
                Unknown(reason, entries=keyed, each=values[0] if len(values) == 1 else None), inputs=shape
            )
        return Value(values if declaration.attribute("count") else keyed, inputs=shape)

    def _object(self, instance: Instance) -> Value:
        if instance.declaration.kind != "module":
            return Value(instance)
        if child := self.child(instance):
            return child.outputs
        return unknown(self.workspace.calls.why_unread(instance.declaration))

    @cached_property
    def outputs(self) -> Value:
        values: dict[str, Value] = {found.name: Lazy(self._output, found) for found in self.module.outputs}
        if self.module.partial:
            # An output that the model leaves out does not rest on those that it has.
            reason = "that output of the registry module is not followed"
            return Value(Unknown(reason, entries=values, rest=unknown(reason)))
        return Value(values)

    def _output(self, output: Declaration) -> Value:
        site = output.expression("value")
        assert site
        return self.evaluate(site)

    @cached_property
    def _file_reader(self) -> files.FileReader:
        workspace, config, project = self.workspace, self.config, self.workspace.project
        return files.FileReader(
            self,
            workspace.data,
            workspace.data_document,
            config.root if self.module.editable else None,
            lambda path: project.is_data(path) and self.module.folder in project.data_files[path],
            config.unit if config.unit != config.root else None,
        )

    def _is_own_file(self, module: InstalledModule, function: str, arguments: Sequence[Value]) -> bool:
        """Whether a call reads from the module's own folder. A relative path starts at the root module."""
        top = module.data.top
        if top is None or not arguments or function in DECODERS:
            return False
        path = files.path_text(arguments[0])
        if ANY_TEXT in path or (self.call and not Path(path).is_absolute()):
            return False
        file = Path(source_path(top, path))
        if not file.is_relative_to(top) or ".terraform" in (inner := file.relative_to(top)).parts:
            return False
        if self.call:
            return True
        # Terragrunt copies the unit's files over those of its module, and generates more.
        return not os.path.lexists(self.config.home / inner) and inner.as_posix() not in self.unit.generated

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        if function in files.FUNCTIONS:
            if isinstance(self.module, InstalledModule) and self._is_own_file(
                self.module, function, arguments
            ):
                reader = files.FileReader(
                    self, self.module.data, self.module.data_document, self.module.data.top
                )
                return reader.call(function, arguments)
            return self._file_reader.call(function, arguments)
        if function == "release" and isinstance(self.module, ModelModule):
            return Value(self.module.release.may_be(arguments[0].string or ""))
        return None
