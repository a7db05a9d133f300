"""Who reads an attribute of a resource, by the syntax alone: in every arm, and in blocks that are off.

The search follows the resource outwards from each reference to it, through locals, modules, loops and
functions. With each expression goes a route: the steps from its value to the attribute.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codemod import syntax
from codemod.syntax import Attribute, AttributePath, Block, Node, Site
from codemod.terraform.config.declarations import Declaration, name_of
from codemod.terraform.config.modules import Module
from codemod.terraform.config.references import ADDRESS_LISTS, Reference, constant_step, find

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

# Their result holds what their arguments hold, in the same place.
KEEPING = frozenset(
    {"coalesce", "coalescelist", "compact", "concat", "distinct", "ephemeralasnull", "merge", "nonsensitive"}
    | {"can", "reverse", "sensitive", "setunion", "slice", "tolist", "tomap", "toset", "try"}
)
# The length of their result depends on the values of the elements.
_SIFTING = frozenset({"compact", "distinct", "setunion", "toset"})
_TAKING_ONE = frozenset({"element", "one"})
_COUNTING = frozenset({"keys", "length"})
# These accept any value of the type that they accepted before.
_TOTAL = frozenset(
    {"contains", "format", "join", "jsonencode", "keys", "length", "lower", "max", "min", "tostring"}
    | {"upper", "values", "yamlencode"}
)
_NOT_VALUES = frozenset({*ADDRESS_LISTS, "error_message", "from", "ignore_changes", "to"})
# A module that calls itself would lengthen a route for ever.
_LONGEST_ROUTE = 32

OutputTest = Callable[[Declaration], object]


class UseKind(Enum):
    # Of a resource, a data source, a provider or a module that cannot be read; or a count or a for_each.
    ARGUMENT = auto()
    CONDITION = auto()
    # An output of a root or a library.
    OUTPUT = auto()
    TEST = auto()
    # An index or a function that may fail on another value, even where nothing reads its result.
    COMPUTATION = auto()


class Use(NamedTuple):
    """A place where the attribute, or something made from it, has an effect."""

    kind: UseKind
    site: Site[Node]
    module: Module
    # None in a test file.
    holder: Declaration | None
    # The names of the nested blocks that it lies in, and of its argument.
    names: tuple[str, ...]


@dataclass(eq=False, repr=False, slots=True)
class Readers:
    # The references that spell the attribute: `a.b`, `a["b"]`, `a[*].b` or `lookup(a, "b")`.
    found: list[Site[Node]] = field(default_factory=list)
    # Where the whole object goes out of sight, or is taken apart in a way that the files do not settle.
    undecided: list[Site[Node]] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)


class Route(NamedTuple):
    # None stands for any element.
    steps: tuple[str | None, ...]
    # How many of the last steps lie inside the resource. Zero once the attribute has been read.
    own: int

    @property
    def is_at_attribute(self) -> bool:
        """Whether the next step names an attribute or a key of the resource itself."""
        return 0 < len(self.steps) <= self.own and self.steps[0] is not None

    @property
    def rest(self) -> Route:
        return Route(self.steps[1:], min(self.own, max(len(self.steps) - 1, 0)))

    def under(self, step: str | None) -> Route:
        return self._replace(steps=(step, *self.steps))


_ITSELF = Route((), 0)


class ReaderCursor(NamedTuple):
    module: Module
    holder: Declaration | None
    place: Reference
    route: Route


def readers(
    workspace: Workspace, block: Declaration, path: AttributePath, is_read: OutputTest | None = None
) -> Readers:
    """`is_read` knows of further readers of outputs than discovery has found."""
    return ReaderSearch(workspace, is_read=is_read).run(block, path)


def in_tests(workspace: Workspace, module: Module, name: str) -> Iterator[Reference]:
    """The references to a name in the test files that run a module."""
    for document in filter(
        None, map(workspace.checked_document, workspace.project.tests.get(module.folder, ()))
    ):
        for entry in document.outline:
            yield from find(Reference(Site(document, document.item(entry))), name)


class ReaderSearch:
    def __init__(
        self, workspace: Workspace, *, to_uses: bool = True, is_read: OutputTest | None = None
    ) -> None:
        """Without `to_uses`, it stops where the attribute is read, and gives no complete `uses`."""
        self._workspace = workspace
        self._to_uses = to_uses
        self._is_read = is_read
        self._result = Readers()
        # Every expression that the search has reached.
        self.cursors: list[ReaderCursor] = []
        self._seen: set[tuple[Module, Node, Route]] = set()

    def run(self, block: Declaration, path: AttributePath) -> Readers:
        route = Route(tuple(None if isinstance(step, int) else str(step) for step in path), len(path))
        for site in block.sites:
            for reference in find(Reference(site), "self"):
                self._add(ReaderCursor(block.module, block, reference, route))
        prefix = "" if block.kind == "resource" else block.kind
        self._follow(block.module, name_of(block), _repeated(block, route), prefix)
        return self.run_from(())

    def run_from(self, starts: Iterable[ReaderCursor]) -> Readers:
        for start in starts:
            self._add(start)
        # The list grows as it is walked.
        for cursor in self.cursors:
            self._step(cursor)
        return self._result

    def _add(self, cursor: ReaderCursor) -> None:
        if len(cursor.route.steps) > _LONGEST_ROUTE:
            cursor = self._lose(cursor)
        if not (cursor.route.own or self._to_uses):
            return
        if (key := (cursor.module, cursor.place.node, cursor.route)) not in self._seen:
            self._seen.add(key)
            self.cursors.append(cursor)

    def _follow(self, module: Module, name: str, route: Route, prefix: str = "") -> None:
        holders: list[tuple[Declaration | None, Iterable[Reference]]] = [*module.references(name).items()]
        for holder, references in (*holders, (None, in_tests(self._workspace, module, name))):
            for reference in references:
                if reference.prefix.replace("resource", "") == prefix:
                    self._add(ReaderCursor(module, holder, reference, route))

    def _bind(self, cursor: ReaderCursor, name: str, scopes: Iterable[Reference], route: Route) -> None:
        for scope in scopes:
            for reference in find(scope, name):
                self._add(cursor._replace(place=reference, route=route))

    def _step(self, cursor: ReaderCursor) -> None:
        """From an expression to the one around it."""
        outer = cursor.place.parent
        if outer is None:
            return
        node, parent, route = cursor.place.node, outer.node, cursor.route
        up = cursor._replace(place=outer)
        if isinstance(parent, Attribute):
            self._arrive(up, parent.name)
        elif isinstance(parent, syntax.GetAttr | syntax.Index) and node is parent.target:
            self._select(up, constant_step(parent))
        elif isinstance(parent, syntax.Splat) and node is parent.target:
            self._splat(up, parent)
        elif isinstance(parent, syntax.Call):
            self._call(up, parent, parent.arguments.index(node))
        elif isinstance(parent, syntax.For | syntax.TemplateFor) and node is parent.collection:
            self._loop(up, parent)
        elif isinstance(parent, syntax.For) and node is parent.value:
            self._add(up._replace(route=(route.under(None) if parent.grouped else route).under(None)))
        elif isinstance(parent, syntax.Tuple):
            self._add(up._replace(route=route.under(None)))
        elif isinstance(parent, syntax.ObjectItem) and node is parent.value:
            self._add(up._replace(route=route.under(parent.name)))
        elif _passes_on(parent, node):
            self._add(up)
        elif not (route.steps and _tests_for_null(parent)):
            self._compute(up, may_fail=isinstance(parent, syntax.Index | syntax.Splat))

    def _select(self, up: ReaderCursor, key: str | None, *, has_default: bool = False) -> None:
        """`key` is None where it is a number, or is computed."""
        route = up.route
        if not route.steps:
            self._compute(up, may_fail=not has_default)
        elif key is None and route.is_at_attribute:
            self._compute(up, may_fail=False)
        elif None in (key, route.steps[0]) or key == route.steps[0]:
            if len(route.steps) == route.own == 1:
                self._result.found.append(up.place.site)
            self._add(up._replace(route=route.rest))

    def _splat(self, up: ReaderCursor, splat: syntax.Splat) -> None:
        route, depth = up.route, 0
        for step in (None, *splat.steps):
            if step is None:
                # A value that is no list counts as a list of one.
                route, depth = route.rest if route.steps[:1] == (None,) else route, depth + 1
                continue
            key = (
                step.literal if isinstance(step, syntax.Template) else step if isinstance(step, str) else None
            )
            if not route.steps or (key is None and route.is_at_attribute):
                return self._compute(up._replace(route=route), may_fail=not route.steps)
            if None not in (key, route.steps[0]) and key != route.steps[0]:
                return None
            if len(route.steps) == route.own == 1:
                self._result.found.append(up.place.site)
            route = route.rest
        return self._add(up._replace(route=route._replace(steps=(None,) * depth + route.steps)))

    def _call(self, up: ReaderCursor, call: syntax.Call, position: int) -> None:
        name, route = call.name.removeprefix("core::"), up.route
        if call.expands and position == len(call.arguments) - 1:
            route = route.rest
        is_container = bool(route.steps) and not route.is_at_attribute
        if name == "lookup" and position == 0 and len(call.arguments) > 1:
            key = call.arguments[1]
            literal = key.literal if isinstance(key, syntax.Template) else None
            self._select(up, literal, has_default=len(call.arguments) > 2)
        elif name == "can" and route.steps:
            return
        elif name in _SIFTING and not route.own:
            self._compute(up, may_fail=False)
        elif name == "slice" and position:
            self._compute(up, may_fail=True)
        elif name in KEEPING or (name, position) == ("lookup", 2):
            self._add(up._replace(route=route))
        elif is_container and position == 0 and name in _TAKING_ONE:
            self._select(up, None)
        elif is_container and (name, position) in (("values", 0), ("zipmap", 1)):
            self._add(up._replace(route=route.rest.under(None)))
        elif is_container and name == "flatten":
            while route.steps[:1] == (None,):
                self._add(up._replace(route=route))
                route = route.rest
        elif not (is_container and name in _COUNTING):
            self._compute(up, may_fail=name not in _TOTAL)

    def _loop(self, up: ReaderCursor, loop: syntax.For | syntax.TemplateFor) -> None:
        if not up.route.steps or up.route.is_at_attribute:
            self._compute(up, may_fail=False)
        inside = [up.place.child(child) for child in loop.children if child is not loop.collection]
        self._bind(up, loop.value_name, inside, up.route.rest)
        # The elements of a set are its keys too.
        if loop.key_name and isinstance(loop.collection, syntax.Call) and loop.collection.name == "toset":
            self._bind(up, loop.key_name, inside, up.route.rest)

    def _compute(self, up: ReaderCursor, *, may_fail: bool) -> None:
        """From here on, the whole value rests on the attribute."""
        if may_fail and not any(_catches(outer.node) for outer in up.place.ancestors()):
            self._use(up, UseKind.COMPUTATION)
        self._add(self._lose(up))

    def _lose(self, cursor: ReaderCursor) -> ReaderCursor:
        if cursor.route.own:
            self._result.undecided.append(cursor.place.site)
        return cursor._replace(route=_ITSELF)

    def _arrive(self, at: ReaderCursor, name: str) -> None:
        """The value is that of an argument."""
        holder, around = at.holder, at.place.parent
        if name in _NOT_VALUES:
            return
        if holder is None or around is None or not isinstance(around.node, Block):
            self._leave(at, UseKind.TEST)
        elif holder.kind == "locals":
            self._follow(at.module, f"local.{name}", at.route)
        elif name == "for_each" and at.route.steps and not at.route.is_at_attribute and not _is_key(at.route):
            inside = (around.child(item) for item in around.node.body.items if item is not at.place.node)
            iterator = syntax.iterator_of(around.node) if around.node.type == "dynamic" else "each"
            self._bind(at, iterator, inside, at.route.rest.under("value"))
        elif holder.kind == "output" and name == "value":
            self._output(at, holder)
        elif holder.kind == "module" and (callee := self._callee(holder, name)):
            self._follow(callee, f"var.{name}", at.route)
        else:
            self._leave(at, UseKind.CONDITION if name == "condition" and around.parent else UseKind.ARGUMENT)

    def _callee(self, call: Declaration, name: str) -> Module | None:
        """A model tells only some of what its module does with an input."""
        callee, _ = self._workspace.calls.callee(call)
        return callee if callee and not callee.partial and callee.declaration("variable", name) else None

    def _output(self, at: ReaderCursor, output: Declaration) -> None:
        workspace, module = self._workspace, at.module
        for caller in workspace.calls.probable_callers(module):
            if not caller.check():
                self._leave(at, UseKind.ARGUMENT)
            for call in workspace.calls.made_by(caller).get(module, ()):
                self._follow(caller, name_of(call), _repeated(call, at.route.under(output.name)))
        for reference in in_tests(workspace, module, f"output.{output.name}"):
            self._add(ReaderCursor(module, None, reference, at.route))
        for reference in in_tests(workspace, module, "run"):
            self._add(ReaderCursor(module, None, reference, at.route.under(output.name).under(None)))
        is_read = known_reader(workspace, module, output.name) or (self._is_read and self._is_read(output))
        if is_read or is_library(workspace, module):
            self._leave(at, UseKind.OUTPUT)

    def _leave(self, at: ReaderCursor, kind: UseKind) -> None:
        self._lose(at)
        self._use(at, kind)

    def _use(self, at: ReaderCursor, kind: UseKind) -> None:
        nodes = [outer.node for outer in (at.place, *at.place.ancestors())][-2::-1]
        blocks = (node.kind for node in nodes if isinstance(node, Block) and node.type != "content")
        names = (*blocks, *(node.name for node in nodes if isinstance(node, Attribute)))
        self._result.uses.append(Use(kind, at.place.site, at.module, at.holder, names))


def known_reader(workspace: Workspace, module: Module, output: str, units: Sequence[Path] = ()) -> str | None:
    """Where another root or unit reads an output. A remote module is read through the `units` that run it."""
    folders = [module.folder] if module.editable else units
    known = (workspace.project.output_readers.get(folder, {}) for folder in folders)
    return next(filter(None, (each.get(output) or each.get("*") for each in known)), None)


def is_library(workspace: Workspace, module: Module) -> bool:
    return any(config.library and config.root == module.folder for config in workspace.project.configs)


def _repeated(block: Declaration, route: Route) -> Route:
    return route.under(None) if block.attribute("count") or block.attribute("for_each") else route


def _is_key(route: Route) -> bool:
    """Whether it may be an element of a set, as a variable's type can make one of a list."""
    return route.steps == (None,) and not route.own


def _passes_on(parent: Node, node: Node) -> bool:
    if isinstance(parent, syntax.Conditional):
        return node is not parent.condition
    if isinstance(parent, syntax.Template):
        return parent.parts == (node,)
    return isinstance(parent, syntax.Parenthesized | syntax.Interpolation | syntax.Object)


def _tests_for_null(node: Node) -> bool:
    return isinstance(node, syntax.Binary) and any(map(syntax.is_null, node.children))


def _catches(node: Node) -> bool:
    return isinstance(node, syntax.Call) and node.name.removeprefix("core::") in ("can", "try")
