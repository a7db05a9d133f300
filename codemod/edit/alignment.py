"""Keeps what `terraform fmt` would keep: indents, and the columns of `=` and of trailing comments.

Only what was in order before an edit is put back in order, so a loose file is never reformatted.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codemod.edit.splices import Origins, Splice, identity, traced
from codemod.edit.text import CodeLine, FileStyle, Layout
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


_Runs = Callable[[Layout], Iterator[list[_Cell]]]


def _keeps_shape(layout: Layout, splice: Splice) -> bool:
    """Whether it only changes words after a line's `=`, where no comment follows."""
    line = layout.line(splice.start)
    if not line.equals or splice.start <= line.tokens[line.equals].end or line.comment:
        return False
    return _SHAPING.isdisjoint(layout.text[splice.start : splice.end] + splice.text)


def repaired(before: Layout, splices: Sequence[Splice]) -> tuple[Layout, list[list[Splice]]]:
    """The result of some splices, put back in order, and the further rounds of splices that this took."""
    layout = before.spliced(splices)
    rounds: list[list[Splice]] = []
    if before.style.is_json or all(_keeps_shape(before, splice) for splice in splices):
        return layout, rounds
    origins = traced(identity(0, len(before.text)), splices)
    for runs in (None, _equals_runs, _comment_runs):
        if found := list(_realign(before, layout, origins, runs) if runs else _reindent(before, layout)):
            rounds.append(found)
            layout, origins = layout.spliced(found), traced(origins, found)
    return layout, rounds


def aligned(code: str) -> str:
    """Whole new blocks, with their indents and columns in order."""
    return repaired(Layout("", FileStyle()), [Splice(0, 0, code)])[0].text


def smallest(layout: Layout, choices: Sequence[Splice]) -> Splice:
    """The first of some insertions that moves the fewest of its neighbours."""

    def disturbance(choice: Splice) -> int:
        origins, moved = traced(identity(0, len(layout.text)), [choice]), 0
        for found in repaired(layout, [choice])[1]:
            moved += sum(origins[splice.end] >= 0 for splice in found)
            origins = traced(origins, found)
        return moved

    return choices[0] if len(choices) == 1 or not disturbance(choices[0]) else min(choices, key=disturbance)


def keeping_column(layout: Layout, name: Splice) -> list[Splice]:
    """A new name, and the blanks that leave its `=` in a column that was chosen by hand."""
    for run in _equals_runs(layout):
        cell = next((each for each in run if each.gap == name.end), None)
        if cell and len(run) > 1 and len({each.column for each in run}) == 1:
            growth = display_width(name.text) - display_width(layout.text[name.start : name.end])
            return [name, Splice(cell.gap, cell.offset, " " * max(cell.offset - cell.gap - growth, 1))]
    return [name]


def column_setters(layout: Layout, offset: int) -> list[CodeLine]:
    """Of the lines above an offset, a few that settle the column of `=` below it just as all of them do."""
    run = next((run for run in _equals_runs(layout) if run[-1].offset >= offset), [])
    widest = {
        (cell.column, "\t" in layout.text[cell.gap : cell.offset]): cell
        for cell in sorted(run, key=lambda cell: cell.width)
        if cell.offset < offset
    }
    return [layout.line(cell.offset) for cell in sorted(widest.values())]


def _reindent(before: Layout, layout: Layout) -> Iterator[Splice]:
    wrong = list(_wrong_indents(layout))
    if wrong and not any(_wrong_indents(before)):
        yield from wrong


def _wrong_indents(layout: Layout) -> Iterator[Splice]:
    """A line that opens brackets adds one level, which lasts until all of them are closed."""
    levels: list[int] = []
    for line in layout.lines:
        net = line.net
        while net < 0 and levels:
            levels[-1], net = levels[-1] + net, min(levels[-1] + net, 0)
            if levels[-1] <= 0:
                levels.pop()
        indent = layout.style.margin + layout.style.unit * len(levels)
        if line.tokens and layout.text[line.start : line.tokens[0].start] != indent:
            yield Splice(line.start, line.text_start, indent)
        if net > 0:
            levels.append(net)


def _realign(before: Layout, layout: Layout, origins: Origins, runs: _Runs) -> Iterator[Splice]:
    uneven = [run for run in runs(layout) if not _is_aligned(layout, run)]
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
            if layout.text[cell.gap : cell.offset] != (blanks := " " * (column - cell.width)):
                yield Splice(cell.gap, cell.offset, blanks)


def _fmt_column(run: list[_Cell]) -> int:
    return max([cell.width for cell in run]) + 1


def _is_aligned(layout: Layout, run: list[_Cell]) -> bool:
    column = _fmt_column(run)
    return all(layout.text[gap:offset] == " " * (column - width) for gap, offset, width in run)


def _equals_runs(layout: Layout) -> Iterator[list[_Cell]]:
    """Neighbouring lines whose brackets balance after the first `=`. Any other `=` stands alone."""
    run: list[_Cell] = []
    for line in layout.lines:
        if line.equals and line.is_flat:
            run.append(_cell(layout, line, line.equals))
            continue
        if run:
            yield run
            run = []
        if line.equals:
            yield [_cell(layout, line, line.equals)]
    if run:
        yield run


def _comment_runs(layout: Layout) -> Iterator[list[_Cell]]:
    run: list[_Cell] = []
    for line in layout.lines:
        if line.comment:
            run.append(_cell(layout, line, len(line.tokens) - 1))
        elif run:
            yield run
            run = []
    if run:
        yield run


def _cell(layout: Layout, line: CodeLine, index: int) -> _Cell:
    gap = line.tokens[index - 1].end
    return _Cell(gap, line.tokens[index].start, display_width(layout.text[line.start : gap]))
