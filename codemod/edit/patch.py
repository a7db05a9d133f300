"""Unified diffs that `git apply` takes byte for byte."""

import re
from collections.abc import Iterator
from io import BytesIO

from codemod.edit.matching import Difference, Lines, differences

_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(rb'["\\]|[^ -~]')
_HEADING = re.compile(rb"[A-Za-z_][ -~]{0,119}")


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> bytes:
    """The patch for one file, empty if nothing changed. `name` uses "/"; None stands for no file.

    There is no `diff --git` line: with one, git reads names from the repository's root, and in a
    subfolder skips the patch without a word.
    """
    old, new = BytesIO(before or b"").readlines(), BytesIO(after or b"").readlines()
    if old == new:
        return b""
    output = [b"--- %s\n" % _label("a/" + name, before), b"+++ %s\n" % _label("b/" + name, after)]
    heading, searched = b"", 0
    for hunk in _hunks(differences(old, new)):
        start = max(hunk[0].old_start - _CONTEXT, 0)
        heading, searched = _heading(old[searched:start]) or heading, start
        output.extend(_hunk_lines(old, new, hunk, heading))
    return b"".join(output)


def _label(name: str, data: bytes | None) -> bytes:
    if data is None:
        return b"/dev/null"
    raw = name.encode("utf-8", "surrogateescape")
    escaped = _NEEDS_ESCAPE.sub(lambda m: b"\\" + m[0] if m[0] in b'"\\' else b"\\%03o" % m[0][0], raw)
    # The tab tells where a name with spaces ends.
    return (raw if escaped == raw else b'"%s"' % escaped) + (b"\t" if b" " in raw else b"")


def _hunks(changes: list[Difference]) -> list[list[Difference]]:
    hunks = [[changes[0]]]
    for change in changes[1:]:
        if change.old_start - hunks[-1][-1].old_end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    return hunks


def _heading(lines: Lines) -> bytes:
    """The last line that starts a top-level item, to tell the reader where a hunk is."""
    return next(
        (b" " + match[0].rstrip() for line in reversed(lines) if (match := _HEADING.match(line))), b""
    )


def _hunk_lines(old: Lines, new: Lines, hunk: list[Difference], heading: bytes) -> Iterator[bytes]:
    first, last = hunk[0], hunk[-1]
    lead, tail = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
    old_range = _range(first.old_start - lead, last.old_end + tail)
    new_range = _range(first.new_start - lead, last.new_end + tail)
    yield b"@@ -%s +%s @@%s\n" % (old_range, new_range, heading)
    position = first.old_start - lead
    for change in hunk:
        yield from _marked(b" ", old[position : change.old_start])
        yield from _marked(b"-", old[change.old_start : change.old_end])
        yield from _marked(b"+", new[change.new_start : change.new_end])
        position = change.old_end
    yield from _marked(b" ", old[position : position + tail])


def _range(start: int, end: int) -> bytes:
    count = end - start
    return b"%d" % end if count == 1 else b"%d,%d" % (start + 1 if count else start, count)


def _marked(mark: bytes, lines: Lines) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
