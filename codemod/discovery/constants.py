"""What a module's locals and variable defaults decide before Terraform runs, such as a computed `source`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from codemod.discovery.modules import ModuleSketch
from codemod.discovery.tree import Tree
from codemod.syntax import Document, Expression, Interpolation, Parenthesized, Site, Template, static_path
from codemod.terraform.config.file_names import ANY_TEXT
from codemod.terraform.config.modules import Module
from codemod.terraform.eval.budget import Budget, EvaluationLimit
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.expressions import Formulas
from codemod.terraform.eval.values import Lazy, Value, unknown

# Locals may refer to one another in a ring.
_DEEPEST_TEMPLATE = 6


def open_module(tree: Tree, sketch: ModuleSketch) -> Module:
    """Its syntax errors are for whoever judges it."""
    documents = [Document(file, tree.read(file) or b"") for file in sketch.files]
    return Module(sketch.path, documents, lambda _path, _error: None)


class Constants:
    """`is_set` tells whether anything may give a variable another value than its default."""

    def __init__(self, module: Module, is_set: Callable[[str], bool]) -> None:
        self.budget = Budget(module.folder.name)
        self.formulas = Formulas()
        self._module = module
        self._is_set = is_set
        self._named = cache(lambda kind, name: Lazy(self._read, kind, name))

    def text(self, site: Site[Expression], depth: int = 0) -> str:
        """The string, with ANY_TEXT for each part that the files do not decide."""
        with suppress(EvaluationLimit, RecursionError):
            if (known := self.value(site).string) is not None:
                return known
        node = site.node
        if depth > _DEEPEST_TEMPLATE:
            return ANY_TEXT
        if isinstance(node, Interpolation | Parenthesized):
            return self.text(site.at(node.expression), depth)
        if isinstance(node, Template):
            return "".join(self._part(site, part, depth + 1) for part in node.parts)
        match static_path(node):
            case ("local", str(name)) if local := self._module.local(name):
                return self.text(local.at(local.node.value), depth + 1)
        return ANY_TEXT

    def _part(self, site: Site[Expression], part: object, depth: int) -> str:
        if isinstance(part, Interpolation):
            return self.text(site.at(part.expression), depth)
        return part if isinstance(part, str) else ANY_TEXT

    def value(self, site: Site[Expression]) -> Value:
        return Environment(self, site.document).evaluate(site.node)

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        return (self._named(*names[:2]), 2) if len(names) > 1 else (unknown(names[0]), 1)

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return None

    def _read(self, kind: str, name: str) -> Value:
        if (kind, name) == ("path", "module"):
            return Value(".")
        if kind == "local" and (local := self._module.local(name)):
            return self.value(local.at(local.node.value))
        variable = self._module.declaration("variable", name) if kind == "var" else None
        if variable and (default := variable.expression("default")) and not self._is_set(name):
            return self.value(default)
        return unknown(f"{kind}.{name} is known only when Terraform runs")
