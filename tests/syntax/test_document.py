import gc
import os
from pathlib import Path

import pytest

from codemod.syntax import MAX_FILE_BYTES, Document, ParseError, Site, document, fast_check, lazy_nodes, walk

PATH = Path("main.tf")
EVERYDAY = """\
/* retired
resource "t" "old" { */
resource "t" "n" { # }
  name  = "x-${var.env}-${format("%s}", each.key)}"
  count = var.on && length(var.zones) > 1 ? 1 : 0
  tags  = merge({ a = 1, "b/c" : [for k, v in var.m : v.id if v.on] }, var.tags...)
  ids   = data.t.all[*].id
  script = <<-SH
    echo "${local.list[0]} }
  SH
  features {}
  lifecycle { ignore_changes = [tags["a"], disk.0.size] }
}
size = -1.5 // small
"""


def test_everyday_code_is_outlined_and_checked_without_the_parser(monkeypatch):
    monkeypatch.delattr(fast_check, "parse_item")
    monkeypatch.delattr(document, "parse_text")
    for text in (EVERYDAY, "\ufeff" + EVERYDAY.replace("\n", "\r\n")):
        file = Document(PATH, text.encode())
        assert [entry[:3] for entry in file.outline] == [("resource", ("t", "n"), True), ("size", (), False)]
        file.check()


def test_only_the_value_that_is_asked_for_is_parsed(monkeypatch):
    monkeypatch.delattr(lazy_nodes, "parse_item")
    parsed = []
    read = lazy_nodes.read_expression
    monkeypatch.setattr(lazy_nodes, "read_expression", lambda *given: parsed.append(given) or read(*given))
    file = Document(PATH, b'b {\n  a = f(1)\n  c "l" { m = { x = [1], "y" : { z = var.n } } }\n}\n')
    body = file.item(file.outline[0]).body
    (inner,) = body.blocks()
    assert ([each.name for each in body.attributes], inner.labels) == (["a"], ("l",))
    x, y = inner.body.attribute("m").value.items
    assert (x.name, y.name, y.value.items[0].value.name) == ("x", "y", "n")
    assert len(parsed) == 1


def test_trees_are_freed_without_the_collector():
    def read():
        file = Document(PATH, EVERYDAY.encode())
        file.check()
        return sum(1 for entry in file.outline for _ in walk(file.item(entry)))

    # The first reading also loads the parser's tables.
    read()
    gc.collect()
    gc.disable()
    try:
        assert read() > 50
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_items_have_absolute_offsets_and_are_kept():
    file = Document(PATH, EVERYDAY.encode())
    block = file.item(file.outline[0])
    file.check()
    assert file.item(file.outline[0]) is block
    site = Site(file, block).at(block.body.attribute("ids").value)
    assert (site.text, site.path, site.line, site.column) == ("data.t.all[*].id", PATH, 7, 11)


def test_a_fault_inside_a_block_is_found_by_item_and_check():
    file = Document(PATH, b"a {}\nb {\n  x =\n}\n")
    good, bad = file.outline
    assert file.item(good).type == "a"
    for action in (lambda: file.item(bad), file.check, file.check):
        with pytest.raises(
            ParseError, match=r"^main\.tf:3:6: expected an expression, found the end of the line"
        ):
            action()


def test_an_outline_that_cannot_be_scanned_raises_the_first_error():
    with pytest.raises(ParseError, match=r"^main\.tf:2:6: "):
        _ = Document(PATH, b"a {\n  x =\n}\nb {\n").outline


def test_positions_and_lines():
    file = Document(PATH, "\ufeffé = 1\r\n# \f\u2028\nb = 2".encode())
    assert [file.position(file.text.index(each)) for each in "é1#2"] == [(1, 1), (1, 5), (2, 1), (3, 5)]
    assert [file.line_text(line) for line in range(5)] == ["", "é = 1", "# \f\u2028", "b = 2", ""]


def test_sites_are_equal_by_place():
    def site(path):
        file = Document(path, b"a = 1\n")
        return Site(file, file.item(file.outline[0]))

    first = site(PATH)
    assert len({first, site(PATH)}) == 1
    assert first not in (site(Path("other.tf")), first.at(first.node.value))


def test_read_keeps_the_bytes(tmp_path):
    (tmp_path / "a.tf").write_bytes(b"# \xe9\r\n\x1a\n")
    assert Document.read(tmp_path / "a.tf").data == b"# \xe9\r\n\x1a\n"


def test_read_takes_a_file_that_comes_in_pieces(tmp_path, monkeypatch):
    (tmp_path / "a.tf").write_bytes(b"a = 1\n")
    read = os.read
    monkeypatch.setattr(os, "read", lambda descriptor, _: read(descriptor, 2))
    assert Document.read(tmp_path / "a.tf").data == b"a = 1\n"


def test_read_refuses_a_large_file(tmp_path):
    with (tmp_path / "a.tf").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(ParseError, match=r"a\.tf:1:1: .* limit of 16 MiB"):
        Document.read(tmp_path / "a.tf")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("make", [lambda path: os.mkfifo(path), Path.mkdir])
def test_read_refuses_what_is_not_a_regular_file(make, tmp_path):
    make(tmp_path / "a.tf")
    with pytest.raises(OSError, match="not a regular file"):
        Document.read(tmp_path / "a.tf")
