"""Keeps what `terraform fmt` would keep: indents, and the columns of `=` and of trailing comments.

Only what was in order before an edit is put back in order, so a loose file is never reformatted.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from codemod.edit.lines import Line, net_brackets
from codemod.edit.page import Page, Style
from codemod.edit.splices import Origins, Splice, identity, spliced, traced
from codemod.syntax.values import display_width


class _Cell(NamedTuple):
    """An `=` or a comment at `offset`, after blanks that start at `gap`, after `width` columns of code."""

    gap: int
    offset: int
    width: int

    @property
    def column(self) -> int:
        return self.width + self.offset - self.gap


_Runs = Callable[[Page], Iterator[list[_Cell]]]


def repairs(before: Page, splices: Sequence[Splice]) -> list[list[Splice]]:
    """The rounds of splices to apply, one after another, after the given ones."""
    if before.style.is_json:
        return []
    page = Page(spliced(before.text, splices), before.style)
    origins = traced(identity(0, len(before.text)), splices)
    rounds = []
    for runs in (None, _equals_runs, _comment_runs):
        found = list(_realign(before, page, origins, runs) if runs else _reindent(before, page))
        if found:
            rounds.append(found)
            page, origins = Page(spliced(page.text, found), page.style), traced(origins, found)
    return rounds


def aligned(code: str) -> str:
    """Whole new blocks, with their indents and columns in order."""
    for found in repairs(Page("", Style()), [Splice(0, 0, code)]):
        code = spliced(code, found)
    return code


def smallest(page: Page, choices: Sequence[Splice]) -> Splice:
    """The first of some insertions that moves the fewest of its neighbours."""

    def disturbance(choice: Splice) -> int:
        origins, moved = traced(identity(0, len(page.text)), [choice]), 0
        for found in repairs(page, [choice]):
            moved += sum(origins[splice.end] >= 0 for splice in found)
            origins = traced(origins, found)
        return moved

    return choices[0] if len(choices) == 1 or not disturbance(choices[0]) else min(choices, key=disturbance)


def _reindent(before: Page, page: Page) -> Iterator[Splice]:
    wrong = list(_wrong_indents(page))
    if wrong and not any(_wrong_indents(before)):
        yield from wrong


def _wrong_indents(page: Page) -> Iterator[Splice]:
    """A line that opens brackets adds one level, which lasts until all of them are closed."""
    levels: list[int] = []
    for line in page.lines:
        net = net_brackets(line.tokens)
        while net < 0 and levels:
            levels[-1], net = levels[-1] + net, min(levels[-1] + net, 0)
            if levels[-1] <= 0:
                levels.pop()
        indent = page.style.margin + page.style.unit * len(levels)
        if line.tokens and page.text[line.start : line.text_start] != indent:
            yield Splice(line.start, line.text_start, indent)
        if net > 0:
            levels.append(net)


def _realign(before: Page, page: Page, origins: Origins, runs: _Runs) -> Iterator[Splice]:
    uneven = [run for run in runs(page) if not _is_aligned(page, run)]
    if not uneven:
        return
    loose = {cell.offset for run in runs(before) if not _is_aligned(before, run) for cell in run}
    for run in uneven:
        column = _fmt_column(run)
        if any(origins[cell.offset] in loose for cell in run):
            # New lines still take the column of their neighbours, if those agree on one.
            columns = {cell.column for cell in run if origins[cell.offset] >= 0}
            column = columns.pop() if len(columns) == 1 else 0
            run = [cell for cell in run if origins[cell.offset] < 0 and cell.width < column]
        for cell in run:
            if page.text[cell.gap : cell.offset] != (blanks := " " * (column - cell.width)):
                yield Splice(cell.gap, cell.offset, blanks)


def _fmt_column(run: list[_Cell]) -> int:
    return max(cell.width for cell in run) + 1


def _is_aligned(page: Page, run: list[_Cell]) -> bool:
    column = _fmt_column(run)
    return all(page.text[cell.gap : cell.offset] == " " * (column - cell.width) for cell in run)


def _equals_runs(page: Page) -> Iterator[list[_Cell]]:
    """Neighbouring lines whose brackets balance after the first `=`. Any other `=` stands alone."""
    run: list[_Cell] = []
    for line in page.lines:
        index = next((i for i, token in enumerate(line.tokens) if i and token.kind == "EQUALS"), 0)
        if index and not net_brackets(line.tokens[index:]):
            run.append(_cell(page, line, index))
            continue
        if run:
            yield run
            run = []
        if index:
            yield [_cell(page, line, index)]
    if run:
        yield run


def _comment_runs(page: Page) -> Iterator[list[_Cell]]:
    for commented, lines in groupby(page.lines, key=lambda line: line.comment is not None):
        if commented:
            yield [_cell(page, line, len(line.tokens) - 1) for line in lines]


def _cell(page: Page, line: Line, index: int) -> _Cell:
    gap = line.tokens[index - 1].end
    return _Cell(gap, line.tokens[index].start, display_width(page.text[line.start : gap]))
