"""What must hold for any input at all. The property tests and the fuzzer share it."""

from pathlib import Path

from codemod.syntax import Block, Document, ParseError, parse, render, walk


def shape(node):
    return [(type(each), each.start, each.end) for each in walk(node)]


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
        assert error_of(scanned.check) == error
        return False
    tree = parse(source)
    assert render(tree) == source
    assert scanned.outline == checked.outline
    for entry, item in zip(scanned.outline, tree.body.items, strict=True):
        header = (item.type, item.labels, True) if isinstance(item, Block) else (item.name, (), False)
        assert entry == (*header, item.start, item.end)
        assert shape(scanned.item(entry)) == shape(item)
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
