"""What must hold for any input at all. The property tests and the fuzzer share it."""

from functools import cache, partial
from pathlib import Path

from codemod.syntax import Block, Body, Document, Node, ParseError, parse, render, walk
from codemod.syntax.parser import parse_item


@cache
def _properties(kind):
    return [name for name in dir(kind) if name[0] != "_" and isinstance(getattr(kind, name), property)]


def shape(item, order=1):
    """All that the public properties say of a tree. A node stands as its place in the walk, to show identity.

    Nodes are filled in on demand, so the order in which the properties are asked for is a variable.
    """
    nodes, answers = [item], []
    for node in nodes:
        answers.append({name: getattr(node, name) for name in _properties(type(node))[::order]})
        nodes += node.children
    places = {node: place for place, node in enumerate(nodes)}

    def plain(value):
        if isinstance(value, Node):
            return type(value), places[value]
        return tuple(map(plain, value)) if type(value) is tuple else (type(value), value)

    shapes = []
    for node, answer in zip(nodes, answers, strict=True):
        if isinstance(node, Body):
            answer["blocks"] = node.blocks()
            assert all(node.attribute(each.name) is each for each in node.attributes)
        shapes.append((type(node), {name: plain(value) for name, value in answer.items()}))
    return shapes


def error_of(action):
    try:
        action()
    except ParseError as error:
        return error.line, error.column, error.message
    return None


def check_native(source):
    """Whether the source is valid, having checked that the shortcuts agree with the parser."""
    checked, scanned = Document(Path("a.tf"), source), Document(Path("a.tf"), source)
    error = error_of(lambda: parse(source))
    assert error_of(checked.check) == error
    if error:
        assert error_of(lambda: scanned.outline) in (None, error)
        for entry in () if error_of(lambda: scanned.outline) else scanned.outline:
            expected = error_of(partial(parse_item, scanned.text, entry.start))
            assert error_of(partial(scanned.item, entry)) == expected
        assert error_of(scanned.check) == error
        return False
    tree = parse(source)
    assert render(tree) == source
    assert scanned.outline == checked.outline
    for entry, item in zip(scanned.outline, tree.body.items, strict=True):
        header = (item.type, item.labels, True) if isinstance(item, Block) else (item.name, (), False)
        assert entry == (*header, item.start, item.end)
        eager = shape(parse_item(checked.text, entry.start))
        assert shape(scanned.item(entry)) == eager
        assert shape(checked.item(entry), order=-1) == eager
    return True


def check_json(source, name):
    """Whether the source is valid, having checked that each node lies within its parent."""
    document = Document(Path(name), source)
    if error_of(document.check):
        return False
    for entry in document.outline:
        for node in walk(document.item(entry)):
            assert all(node.start <= child.start <= child.end <= node.end for child in node.children)
    return True
