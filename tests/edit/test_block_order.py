from pathlib import Path

import pytest

from codemod import Document, ReorderBlocks, Site
from codemod.edit import EditError, Transaction

FIRST = '  # about a\n  # and more\n  rule {\n    name = "a"\n  } # end of a\n'
SECOND = '  rule { name = "b" }\n'
BETWEEN = "\n  other = 1 # stays\n"


def reordered(text, order):
    document = Document(Path("main.tf"), text.encode())
    transaction = Transaction()
    transaction.apply([ReorderBlocks(Site(document, document.item(document.outline[0])), "rule", order)])
    return transaction.changes()[0].after.decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_move_with_their_comments(newline):
    before, after = (
        f'resource "x" "y" {{\n{one}{BETWEEN}{other}}}\n'.replace("\n", newline)
        for one, other in ((FIRST, SECOND), (SECOND, FIRST))
    )
    assert reordered(before, (1, 0)) == after


def test_an_order_names_each_block_once():
    with pytest.raises(EditError, match="once"):
        reordered(f'resource "x" "y" {{\n{FIRST}{SECOND}}}\n', (0, 0))
