"""The working text of one file: its edited pieces, and the blocks that are added at its end."""

from bisect import bisect_right
from collections import ChainMap
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from codemod.edit import intents
from codemod.edit.alignment import aligned
from codemod.edit.code import read_blocks
from codemod.edit.cutting import Cut, cut, style_near
from codemod.edit.errors import Conflict, EditError
from codemod.edit.lines import essence_of
from codemod.edit.operations import identity_of
from codemod.edit.overlay import Span
from codemod.edit.page import lay
from codemod.edit.splices import Replacement
from codemod.edit.workpiece import Workpiece
from codemod.syntax import Attribute, Block, Document, Entry, Site
from codemod.syntax.strings import BOM

# A block's type and labels, or an attribute's name.
_Name = tuple[str, ...]
# The types of top-level block of which Terraform allows one for each name.
_NAMED_ONCE = ("resource", "data", "ephemeral", "module", "variable", "output", "check")


@lru_cache(maxsize=4)
def _indexes(document: Document) -> dict[_Name, int]:
    return {_name(entry): index for index, entry in enumerate(document.outline)}


@dataclass(frozen=True, slots=True)
class _Request:
    document: Document
    identity: object
    edit: intents.Edit = field(compare=False)
    cut: Cut = field(compare=False)
    # Of the top-level item that may change.
    name: _Name

    def made_on(self, piece: Workpiece) -> tuple[Workpiece, list[Span]]:
        if piece.is_narrow and piece.cut.style != self.cut.style:
            # Each entry follows the style of its own item.
            piece = replace(piece, cut=self.cut)
        return piece.edited(self.edit, lambda item: _name(item) == self.name)


@lru_cache(maxsize=32)
def _made_first(request: _Request) -> tuple[Workpiece, list[Span]]:
    """A rule's trial, the preview and the batch all make the same edit of the same untouched piece."""
    return request.made_on(Workpiece.of(request.cut))


class Sheet:
    """What a fix does stays in the first map of each chain, until `settle` keeps or drops it."""

    def __init__(self, document: Document, is_new: bool, newline: str | None = None) -> None:
        self.document = document
        self.is_new = is_new
        self._newline = newline
        self._pieces: ChainMap[int, Workpiece] = ChainMap({}, {})
        # For the start of a piece: the range of the original within which the present fix has changed it.
        self._changed: dict[int, tuple[int, int]] = {}
        # What has been done, to know it when it comes again.
        self._done: ChainMap[object, None] = ChainMap({}, {})
        self._declared: ChainMap[_Name, tuple[str, ...]] = ChainMap({}, {})
        self._appended: ChainMap[tuple[str, ...], str] = ChainMap({}, {})

    def apply(self, edit: intents.Edit) -> None:
        target = edit.target
        if isinstance(edit, intents.InsertBlock) and not isinstance(target, Site):
            if self.document.is_json:
                raise EditError("a JSON file cannot hold a block")
            if self._declare(edit.code):
                self._appended.setdefault(essence_of(edit.code), aligned(edit.code.strip()))
            return
        index, name = self._locate(edit)
        if isinstance(edit, intents.InsertAfter):
            at_top = self.document.outline[index].start == edit.target.node.start
            if at_top and not self._declare(edit.code):
                return
        if (key := identity_of(edit)) in self._done:
            return
        found = cut(self.document, index)
        request = _Request(self.document, key, edit, found, name)
        present = self._pieces.get(found.start)
        piece, spans = request.made_on(present) if present else _made_first(request)
        self._pieces[found.start], self._done[key] = piece, None
        if spans:
            start, end = self._changed.get(found.start, (spans[0].start, spans[-1].end))
            self._changed[found.start] = min(start, spans[0].start), max(end, spans[-1].end)

    def settle(self, keep: bool) -> bool:
        """End a fix, and tell whether it changed the text."""
        changed = bool(self._appended.maps[0]) or any(map(self._differs, self._changed))
        self._changed.clear()
        chains: list[ChainMap[Any, Any]] = [self._pieces, self._done, self._declared, self._appended]
        for chain in chains:
            if keep:
                chain.maps[1].update(chain.maps[0])
            chain.maps[0].clear()
        return changed

    def replacements(self) -> list[Replacement]:
        text = self.document.text
        found: list[Replacement] = []
        for _, piece in sorted(self._pieces.items()):
            for new in piece.overlay.replacements():
                _add(found, new)
        if found and found[-1].end == len(text) and not found[-1].text:
            found[-1] = _with_blank_lines_before(text, found[-1], found[-2].end if len(found) > 1 else 0)
        if self._appended:
            _add(found, Replacement(len(text), len(text), self._appendix(_tail(text, found))))
        return found

    def _piece(self, index: int) -> Workpiece:
        found = cut(self.document, index)
        return self._pieces.get(found.start) or Workpiece.of(found)

    def _differs(self, piece: int) -> bool:
        start, end = self._changed[piece]
        settled = self._pieces.maps[1].get(piece)
        before = settled.overlay.text(start, end) if settled else self.document.text[start:end]
        return self._pieces[piece].overlay.text(start, end) != before

    def _locate(self, edit: intents.Edit) -> tuple[int, _Name]:
        """The index of the item whose piece takes an edit, and the name of the item that may change."""
        outline = self.document.outline
        if isinstance(edit.target, Site):
            index = bisect_right(outline, edit.target.node.start, key=lambda entry: entry.start) - 1
            return index, _name(outline[index])
        assert isinstance(edit, intents.SetAttribute | intents.SetKey)
        name = (edit.name,) if isinstance(edit, intents.SetAttribute) else edit.keys[:1]
        return _indexes(self.document).get(name, len(outline) - 1), name

    def _declare(self, code: str) -> bool:
        """Note the names of new top-level blocks. False if the file has them all already."""
        known = [
            self._declare_block(block, essence_of(code[block.start : block.end]))
            for block in read_blocks(code)
        ]
        if any(known) and not all(known):
            raise Conflict("the file has some of the new blocks already")
        return not any(known)

    def _declare_block(self, block: Block, words: tuple[str, ...]) -> bool:
        name = _name(block)
        if block.type not in _NAMED_ONCE:
            return False
        if (index := _indexes(self.document).get(name)) is not None:
            page = self._piece(index).page
            if present := [page.essence(item) for item in page.items if _name(item) == name]:
                if present != [words]:
                    raise EditError(f"{'.'.join(name)} is declared in this file already")
                return True
        known = name in self._declared
        if self._declared.setdefault(name, words) != words:
            raise Conflict(f"an earlier edit has declared {'.'.join(name)} in another way")
        return known

    def _appendix(self, tail: str) -> str:
        """The new blocks, as they follow a text with this end. A missing final newline stays missing."""
        style = style_near(self.document, len(self.document.outline) - 1)
        newline = self._newline or style.newline
        text = (newline * 2).join(lay(code, "", style.unit, newline) for code in self._appended.values())
        tail = tail.replace("\r", "").removeprefix(BOM)
        if tail and not tail.endswith("\n"):
            return newline * 2 + text
        return newline * (tail not in ("", "\n") and not tail.endswith("\n\n")) + text + newline


def _name(item: Entry | Attribute | Block) -> _Name:
    return (item.name,) if isinstance(item, Attribute) else (item.type, *item.labels)


def _add(found: list[Replacement], new: Replacement) -> None:
    if found and found[-1].end == new.start:
        found[-1] = Replacement(found[-1].start, new.end, found[-1].text + new.text)
    else:
        found.append(new)


def _with_blank_lines_before(text: str, deletion: Replacement, floor: int) -> Replacement:
    """The blank lines above the last item go with it."""
    start = deletion.start
    while text.endswith(("\n\n", "\n\r\n"), max(floor - 1, 0), start):
        start -= 2 if text[start - 2] == "\r" else 1
    return deletion._replace(start=start)


def _tail(text: str, found: list[Replacement]) -> str:
    """The last few characters of the edited text."""
    start, end, new = found[-1] if found else (0, 0, "")
    return (text[max(start - 4, 0) : start] + new + text[max(end, len(text) - 4) :])[-4:]
