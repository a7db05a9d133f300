"""Keeps what `terraform fmt` would keep: indents, and the columns of `=` and of trailing comments.

Only what was in order before an edit is put back in order, so a loose file is never reformatted.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from codemod.edit.errors import OutOfView
from codemod.edit.lines import Line
from codemod.edit.page import STAND_IN, Page, Style
from codemod.edit.splices import Origins, Splice, identity, spliced, traced
from codemod.syntax.formatting import display_width

# What may be part of a line end, a bracket, a comment or a heredoc.
_SHAPING = frozenset("\n()[]{}#/*<")


class _Cell(NamedTuple):
    """An `=` or a comment at `offset`, after blanks that start at `gap`, after `width` columns of code."""

    gap: int
    offset: int
    width: int

    @property
    def column(self) -> int:
        return self.width + self.offset - self.gap


_Runs = Callable[[Page], Iterator[list[_Cell]]]


def repairs(before: Page, splices: Sequence[Splice]) -> Sequence[Sequence[Splice]]:
    """The rounds of splices to apply, one after another, after the given ones."""
    if before.style.is_json or all(_keeps_shape(before, splice) for splice in splices):
        return ()
    if before.style.is_lone:
        raise OutOfView("the edit may move the lines around it")
    return _rounds(before, tuple(splices))


def _keeps_shape(page: Page, splice: Splice) -> bool:
    """Whether it only changes words after a line's `=`, where no comment follows."""
    line = page.line(splice.start)
    if not line.equals or splice.start <= line.tokens[line.equals].end or line.comment:
        return False
    return _SHAPING.isdisjoint(page.text[splice.start : splice.end] + splice.text)


# `smallest` has often worked out those of its choice.
@lru_cache(maxsize=2)
def _rounds(before: Page, splices: tuple[Splice, ...]) -> list[list[Splice]]:
    page = before.spliced(splices)
    origins = traced(identity(0, len(before.text)), splices)
    rounds = []
    for runs in (None, _equals_runs, _comment_runs):
        found = list(_realign(before, page, origins, runs) if runs else _reindent(before, page))
        if found:
            rounds.append(found)
            page, origins = page.spliced(found), traced(origins, found)
    if before.holes and list(_ties(before, range(len(before.text)))) != list(_ties(page, origins)):
        raise OutOfView("the edit changes a column that folded lines may share")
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
        if page.holes:
            raise OutOfView("whether the indents were in order rests on folded lines")
        yield from wrong


def _wrong_indents(page: Page) -> Iterator[Splice]:
    """A line that opens brackets adds one level, which lasts until all of them are closed."""
    levels: list[int] = []
    for line in page.lines:
        net = line.net
        while net < 0 and levels:
            levels[-1], net = levels[-1] + net, min(levels[-1] + net, 0)
            if levels[-1] <= 0:
                levels.pop()
        indent = page.style.margin + page.style.unit * len(levels)
        if line.tokens and page.text[line.start : line.tokens[0].start] != indent:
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
    return max([cell.width for cell in run]) + 1


def _is_aligned(page: Page, run: list[_Cell]) -> bool:
    column = _fmt_column(run)
    return all(page.text[gap:offset] == " " * (column - width) for gap, offset, width in run)


def _equals_runs(page: Page) -> Iterator[list[_Cell]]:
    """Neighbouring lines whose brackets balance after the first `=`. Any other `=` stands alone."""
    run: list[_Cell] = []
    for line in page.lines:
        if line.equals and line.is_flat:
            run.append(_cell(page, line, line.equals))
            continue
        if run:
            yield run
            run = []
        if line.equals:
            yield [_cell(page, line, line.equals)]
    if run:
        yield run


def _comment_runs(page: Page) -> Iterator[list[_Cell]]:
    run: list[_Cell] = []
    for line in page.lines:
        if line.comment:
            run.append(_cell(page, line, len(line.tokens) - 1))
        elif run:
            yield run
            run = []
    if run:
        yield run


def _ties(page: Page, origins: Sequence[int]) -> Iterator[object]:
    """The cells that would share a run with folded items, if each of those had a cell of either kind."""
    found = (page.text.find(STAND_IN, *hole) for hole in page.holes)
    rows = dict.fromkeys(page.row(offset) for offset in found if offset >= 0)
    for row in rows:
        yield origins[page.lines[row].text_start]
        for index_in, step in product((_shared_equals_index, _comment_index), (-1, 1)):
            for other in range(row, len(page.lines) if step > 0 else -1, step):
                line = page.lines[other]
                if index := index_in(line):
                    cell = _cell(page, line, index)
                    yield origins[cell.offset], cell.width, cell.column
                elif other not in rows:
                    break
                yield other in rows


def _shared_equals_index(line: Line) -> int:
    return line.equals if line.is_flat else 0


def _comment_index(line: Line) -> int:
    return len(line.tokens) - 1 if line.comment else 0


def _cell(page: Page, line: Line, index: int) -> _Cell:
    gap = line.tokens[index - 1].end
    return _Cell(gap, line.tokens[index].start, display_width(page.text[line.start : gap]))
