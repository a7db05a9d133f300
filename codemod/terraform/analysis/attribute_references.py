"""Every place that names an attribute of a resource, so that a rule can change them all together.

One expression may read several objects: `var.account.sku` reads whatever each caller passes. So the search
for readers is run twice: from each block of the type, and then from every other value that joins one of
them on its way. A reference that both reach cannot be changed for the blocks alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from codemod import syntax
from codemod.iteration import reachable
from codemod.syntax import Attribute, AttributePath, Block, Node, Site, path_names, walk
from codemod.terraform.analysis.readers import KEEPING, ReaderCursor, ReaderSearch, in_tests, is_library
from codemod.terraform.config.declarations import Declaration, name_of
from codemod.terraform.config.modules import Module
from codemod.terraform.config.references import Reference

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

# In a test file, these take a block's address and read nothing of it.
_TEST_ADDRESSES = ("target", "expect_failures")


@dataclass(frozen=True, slots=True, eq=False)
class References:
    """Where the files name one attribute, in every module and test file and whatever is switched off."""

    # The block that was asked for, and those of its type that share a reference with it, as through one
    # input of a module. Such a reference can change only for all, so the other fields cover them all.
    blocks: tuple[Declaration, ...]
    path: AttributePath
    # The arguments or nested blocks that set it, those in override files too.
    written: tuple[Site[Attribute] | Site[Block], ...]
    # The expressions that read it: `a.b`, `a["b"]`, `a[*].b`, `lookup(a, "b")`, also as a trigger.
    found: tuple[Site[Node], ...]
    # The blocks and overrides whose `ignore_changes` has an entry at or under it.
    ignored_in: tuple[Site[Block], ...]
    # Where it may be read and no edit is sure to be right: the whole object goes out of sight, a key is
    # computed, a type or a mock names it, or the same expression also reads some other object.
    undecided: tuple[Site[Node], ...]
    # Those of `undecided` that do name it, and read some other object too.
    shared: tuple[Site[Node], ...]


class ReferenceIndex:
    """For one attribute of all the blocks of one type."""

    def __init__(self, workspace: Workspace, blocks: Iterable[Declaration], path: AttributePath) -> None:
        self._workspace, self._path = workspace, path
        self._found: dict[Declaration, list[Site[Node]]] = {}
        self._undecided: dict[Declaration, list[Site[Node]]] = {}
        self._read_at: dict[Site[Node], list[Declaration]] = {}
        self._answers: dict[Declaration, References] = {}
        self._cursors = [cursor for block in blocks for cursor in self._search(block) if cursor.route.own]
        self._reached = {(cursor.module, cursor.place.node) for cursor in self._cursors}
        self._inputs_seen: set[object] = set()

    @cached_property
    def _mixed(self) -> set[Site[Node]]:
        """The second search. Most attributes have no reader, and never need it."""
        others = (other for cursor in self._cursors for other in self._joining(cursor))
        return set(ReaderSearch(self._workspace, to_uses=False).run_from(others).found)

    def of(self, block: Declaration) -> References:
        if block not in self._found:
            # It lies inside a registry module.
            self._search(block)
        if block not in self._answers:
            references = self._collect(self._sharing(block))
            self._answers |= dict.fromkeys(references.blocks, references)
        return self._answers[block]

    def _sharing(self, block: Declaration) -> list[Declaration]:
        def others(each: Declaration) -> Iterator[Declaration]:
            return (other for site in self._found.get(each, ()) for other in self._read_at.pop(site, ()))

        return reachable(block, others)

    def _collect(self, blocks: list[Declaration]) -> References:
        layers = [site for block in blocks for site in block.sites]
        found = dict.fromkeys(site for block in blocks for site in self._found.get(block, ()))
        undecided = [site for block in blocks for site in self._undecided.get(block, ())]
        shared = tuple(site for site in found if site in self._mixed)
        return References(
            tuple(blocks),
            self._path,
            tuple(site for layer in layers for site in written(layer, self._path)),
            tuple(site for site in found if site not in self._mixed),
            tuple(layer for layer in layers if ignores(layer, self._path)),
            tuple(dict.fromkeys((*shared, *undecided))),
            shared,
        )

    def _search(self, block: Declaration) -> list[ReaderCursor]:
        search = ReaderSearch(self._workspace, to_uses=False)
        readers = search.run(block, self._path)
        addresses = {each.place.site for each in search.cursors if _is_test_address(each)}
        quoted = (each.place.site for each in search.cursors if self._is_quoted_trigger(each))
        self._found[block] = list(dict.fromkeys(readers.found))
        self._undecided[block] = [
            *(site for site in readers.undecided if site not in addresses),
            *quoted,
            *(site for each in search.cursors for site in self._in_type_of_input(each)),
            *self._mocks(block),
            *_out_of_reach(block, self._path),
        ]
        for site in self._found[block]:
            self._read_at.setdefault(site, []).append(block)
        return search.cursors

    def _is_quoted_trigger(self, cursor: ReaderCursor) -> bool:
        node = cursor.place.node
        return isinstance(node, syntax.Template) and self._path[-1] in (syntax.static_path(node) or ())[2:]

    def _mocks(self, block: Declaration) -> Iterator[Site[Node]]:
        """The keys with which a test gives the attribute a value."""
        workspace = self._workspace
        modules = reachable(block.module, workspace.calls.probable_callers) if workspace.project.tests else ()
        paths = (path for module in modules for path in workspace.project.tests.get(module.folder, ()))
        for document in filter(None, map(workspace.checked_document, paths)):
            items = (document.item(entry) for entry in document.outline)
            for mock in (node for item in items for node in walk(item) if _stands_in_for(node, block)):
                yield from (Site(document, node) for node in walk(mock) if self._is_key(node))

    def _input(self, call: Declaration, name: str) -> Declaration | None:
        callee = self._workspace.calls.callee(call)[0]
        return callee.declaration("variable", name) if callee else None

    def _in_type_of_input(self, cursor: ReaderCursor) -> Iterator[Site[Node]]:
        """A variable's type that names the attribute asks for it by that name."""
        call, outer = cursor.holder, cursor.place.parent
        if (
            cursor.route.own
            and call
            and call.kind == "module"
            and outer
            and isinstance(outer.node, Attribute)
        ):
            variable = self._input(call, outer.node.name)
            if site := variable and variable.expression("type"):
                yield from (site.at(node) for node in walk(site.node) if self._is_key(node))

    def _is_key(self, node: Node) -> bool:
        return isinstance(node, syntax.ObjectItem) and node.name == self._path[-1]

    def _joining(self, cursor: ReaderCursor) -> Iterator[ReaderCursor]:
        """The other values that go where this one does."""
        outer, node = cursor.place.parent, cursor.place.node
        if outer is None:
            return
        parent = outer.node
        if isinstance(parent, syntax.ObjectItem) and node is parent.value and outer.parent:
            for item in _items(outer.parent):
                yield from self._foreign(cursor._replace(place=item))
        elif isinstance(parent, Attribute) and cursor.holder and cursor.holder.kind == "module":
            yield from self._other_inputs(cursor, cursor.holder, parent.name)
        elif isinstance(parent, syntax.Call) and parent.name == "lookup" and node in parent.arguments[2:]:
            table = outer.child(parent.arguments[0])
            yield from self._foreign(cursor._replace(place=table, route=cursor.route.under(None)))
        elif node in (alternatives := _alternatives(parent)):
            for other in alternatives:
                yield from self._foreign(cursor._replace(place=outer.child(other)))
        elif isinstance(parent, syntax.Call) and parent.name == "lookup" and node is parent.arguments[0]:
            for default in parent.arguments[2:] if not cursor.route.is_at_attribute else ():
                yield from self._foreign(cursor._replace(place=outer.child(default), route=cursor.route.rest))

    def _other_inputs(self, cursor: ReaderCursor, call: Declaration, name: str) -> Iterator[ReaderCursor]:
        workspace, variable = self._workspace, self._input(call, name)
        if variable is None or (variable, cursor.route) in self._inputs_seen:
            return
        callee = variable.module
        self._inputs_seen.add((variable, cursor.route))
        has_others = False
        for caller in workspace.calls.probable_callers(callee):
            for other in workspace.calls.made_by(caller).get(callee, ()):
                if argument := other.attribute(name):
                    place = Reference(argument, Reference(other.layer_for(name)))
                    yield from self._foreign(
                        ReaderCursor(caller, other, place.child(argument.node.value), cursor.route)
                    )
                elif default := variable.attribute("default"):
                    value = ReaderCursor(
                        callee, variable, Reference(default.at(default.node.value)), cursor.route
                    )
                    has_others |= any(self._foreign(value))
        if has_others or self._has_unseen_values(callee, variable):
            for holder, references in callee.references(name_of(variable)).items():
                yield from (ReaderCursor(callee, holder, each, cursor.route) for each in references)
            for each in in_tests(workspace, callee, name_of(variable)):
                yield ReaderCursor(callee, None, each, cursor.route)

    def _has_unseen_values(self, module: Module, variable: Declaration) -> bool:
        """A type that names the attribute counts, as it makes a new object of what is passed. So do tests."""
        workspace, project = self._workspace, self._workspace.project
        return (
            any(self._is_key(node) for site in variable.sites for node in walk(site.node))
            or is_library(workspace, module)
            or bool(project.unseen_configs.get(module.folder) or project.tests.get(module.folder))
            or not all(caller.check() for caller in workspace.calls.probable_callers(module))
        )

    def _foreign(self, cursor: ReaderCursor) -> Iterator[ReaderCursor]:
        """Those parts of a value that may have the attribute, and are no block of the type."""
        place, route = cursor.place, cursor.route
        node = place.node
        if isinstance(node, syntax.Object) and len(route.steps) == 1:
            if any(item.name in (None, route.steps[0]) for item in node.items):
                yield cursor
        elif isinstance(node, syntax.Object):
            for item, value in zip(node.items, _items(place), strict=True):
                if not route.is_at_attribute or item.name in (None, route.steps[0]):
                    yield from self._foreign(cursor._replace(place=value, route=route.rest))
        elif isinstance(node, syntax.Tuple) and len(route.steps) > 1:
            for element in node.items:
                yield from self._foreign(cursor._replace(place=place.child(element), route=route.rest))
        elif not isinstance(node, syntax.Literal) and (cursor.module, node) not in self._reached:
            yield cursor


def written(block: Site[Block], path: AttributePath) -> Iterator[Site[Attribute] | Site[Block]]:
    """The arguments and nested blocks at a path. An index stands for every block of the type."""
    name, *rest = path_names(path)
    body = block.node.body
    if not rest and (attribute := body.attribute(name)):
        yield block.at(attribute)
    for nested in body.blocks_by_kind().get(name, ()):
        if not rest:
            yield block.at(nested)
            continue
        for content in nested.contents:
            yield from written(block.at(content), tuple(rest))


def ignores(block: Site[Block], path: AttributePath) -> bool:
    """Whether its own `ignore_changes` has an entry at or under a path, with any index."""
    lists = (lifecycle.body.attribute("ignore_changes") for lifecycle in block.node.body.blocks("lifecycle"))
    entries = (
        item for each in lists if each and isinstance(each.value, syntax.Tuple) for item in each.value.items
    )
    wanted = path_names(path)
    return any(path_names(syntax.static_path(entry) or ())[: len(wanted)] == wanted for entry in entries)


def _out_of_reach(block: Declaration, path: AttributePath) -> Iterator[Site[Node]]:
    """The arguments above a path: blocks that are written as a list of objects, or in JSON."""
    for depth in range(1, len(path_names(path))):
        for layer in block.sites:
            yield from (
                each for each in written(layer, path_names(path)[:depth]) if isinstance(each.node, Attribute)
            )


def _alternatives(node: Node) -> tuple[Node, ...]:
    """The parts of an expression that end up side by side in its value, or in one another's place."""
    if isinstance(node, syntax.Conditional):
        return tuple(child for child in node.children if child is not node.condition)
    if isinstance(node, syntax.Tuple):
        return tuple(node.items)
    if isinstance(node, syntax.Call) and node.name.removeprefix("core::") in KEEPING:
        return tuple(node.arguments)
    return ()


def _items(place: Reference) -> list[Reference]:
    """The values of an object."""
    items = place.node.items if isinstance(place.node, syntax.Object) else ()
    return [place.child(item).child(item.value) for item in items]


def _is_test_address(cursor: ReaderCursor) -> bool:
    outer = cursor.place.parent
    is_argument = (
        outer is not None and isinstance(outer.node, Attribute) and outer.node.name in _TEST_ADDRESSES
    )
    return cursor.holder is None and is_argument


def _stands_in_for(node: Node, block: Declaration) -> bool:
    if not isinstance(node, Block):
        return False
    target = node.body.attribute("target") if node.type == f"override_{block.kind}" else None
    if target:
        return path_names(syntax.static_path(target.value) or ())[-2:] == block.labels
    return node.type == f"mock_{block.kind}" and node.labels == (block.type,)
