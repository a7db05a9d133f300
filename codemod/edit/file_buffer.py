"""The working text of one file: its edited regions, and the blocks that are added at its end."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

from codemod.edit import boundaries, data_scalars, intents
from codemod.edit.additions import completed
from codemod.edit.alignment import aligned
from codemod.edit.boundaries import entry_region, item_span, stays_apart
from codemod.edit.dispatch import identity_of, perform
from codemod.edit.errors import Conflict, EditError
from codemod.edit.map_ends import with_new_key
from codemod.edit.region import Region
from codemod.edit.renames import new_labels
from codemod.edit.snippets import read_blocks
from codemod.edit.splices import Replacement
from codemod.edit.text import Layout, lay, normalize, style_near
from codemod.syntax import Attribute, Block, Document, Entry, Site
from codemod.syntax.strings import BOM

# A block's type and labels, or an attribute's name.
_Name = tuple[str, ...]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
# The types of top-level block of which Terraform allows one for each name.
_NAMED_ONCE = ("resource", "data", "ephemeral", "module", "variable", "output", "check")
# In characters, for each preview.
_MOST_KEPT = 10_000


@lru_cache(maxsize=4)
def _indexes(document: Document) -> dict[_Name, int]:
    return {_name(entry): index for index, entry in enumerate(document.outline)}


class FileBuffer:
    """What a fix does can be undone, until `settle` keeps or drops it."""

    def __init__(self, document: Document, is_new: bool, newline: str | None = None) -> None:
        self.document = document
        self.is_new = is_new
        self._newline = newline
        # By the start of a top-level item's span, and then their own: the whole span, or entries within it.
        self._regions: dict[int, dict[int, Region]] = {}
        # A data file has these in place of regions.
        self._scalars: dict[int, Replacement] = {}
        # What has been done, to know it when it comes again.
        self._done: dict[object, bool] = {}
        self._declared: dict[_Name, tuple[str, ...]] = {}
        self._renamed: dict[_Name, _Name] = {}
        self._appended: dict[tuple[str, ...], str] = {}
        # Whether every edit so far has rested on its own region alone.
        self._is_local = True
        # The values that the present fix has overwritten in those maps. None stands for no value.
        self._undo: list[tuple[dict[Any, Any], object, object]] = []

    def apply(self, edit: intents.Edit, *, is_only: bool = False) -> None:
        """`is_only` says that the buffer gets no other edit."""
        if data_scalars.edits_data(edit):
            self._replace_scalar(data_scalars.replacement(edit))
            return
        if isinstance(edit, intents.InsertBlock) and not isinstance(edit.target, Site):
            if self.document.is_json:
                raise EditError("a JSON file cannot hold a block")
            if self._declare(edit.code) and (words := normalize(edit.code)) not in self._appended:
                self._put(self._appended, words, aligned(edit.code.strip()))
            return
        index, name = self._locate(edit)
        if isinstance(edit, intents.InsertAfter):
            at_top = self.document.outline[index].start == edit.target.node.start
            if at_top and not self._declare(edit.code):
                return
        if (key := identity_of(edit)) in self._done:
            return
        self._reserve_name(index, name, edit)
        if is_only and (end := with_new_key(self.document, index, edit)):
            self._is_local = False
            self._put(self._regions, end.start, {end.start: end})
        elif not self._edit_entry(index, edit):
            names = name, self._renamed.get(name)
            region = perform(self._whole(index), edit, lambda item: _name(item) in names)
            self._put(self._regions, region.start, {region.start: region})
        self._put(self._done, key, True)

    def settle(self, keep: bool) -> None:
        """End a fix."""
        for mapping, key, old in reversed(self._undo):
            if keep:
                _drop_trees(mapping[key])
            elif old is None:
                del mapping[key]
            else:
                mapping[key] = old
        self._undo.clear()

    @property
    def is_portable(self) -> bool:
        """Whether another buffer could take its edits over, and they are small enough to keep for that."""
        return self._is_local and sum(len(each.origins) for each in self._in_order()) <= _MOST_KEPT

    def can_take(self, other: "FileBuffer") -> bool:
        """Whether the edits of another buffer would give here what they gave there."""
        if other.document is not self.document or (other._declared and self._renamed):
            return False
        for start, theirs in other._regions.items():
            ours = self._regions.get(start)
            if ours and (start in ours or start in theirs or any(each in ours for each in theirs)):
                return False
        return True

    def take(self, other: "FileBuffer") -> None:
        for start, theirs in other._regions.items():
            self._regions.setdefault(start, {}).update(theirs)
        self._done |= other._done
        self._declared |= other._declared

    def _replace_scalar(self, new: Replacement) -> None:
        if self._scalars.get(new.start, new) != new:
            raise Conflict("an earlier edit has given this value another")
        self._is_local = False
        self._put(self._scalars, new.start, new)

    def _put(self, mapping: dict[_Key, _Value], key: _Key, value: _Value) -> None:
        self._undo.append((mapping, key, mapping.get(key)))
        mapping[key] = value

    def _edit_entry(self, index: int, edit: intents.Edit) -> bool:
        """False if the edit needs the whole item."""
        start, end = item_span(self.document, index)
        regions = self._regions.setdefault(start, {})
        if end - start <= boundaries.LARGE or start in regions or not self.document.outline:
            return False
        if not (found := entry_region(self.document, index, edit)):
            return False
        before = regions.get(found[0].start, found[0])
        after = perform(before, found[1], lambda _: True)
        if fits := stays_apart(before, after):
            self._put(regions, after.start, after)
        return fits

    def _whole(self, index: int) -> Region:
        start, end = item_span(self.document, index)
        regions = self._regions.get(start, {})
        if start in regions:
            return regions[start]
        whole = Region.of(self.document.text, start, end, style_near(self.document, index))
        if regions:
            whole.absorb(completed(regions[each]) for each in sorted(regions))
        return whole

    def _in_order(self) -> Iterator[Region]:
        for _, regions in sorted(self._regions.items()):
            yield from (completed(regions[start]) for start in sorted(regions))

    def replacements(self) -> list[Replacement]:
        text = self.document.text
        found = sorted(self._scalars.values())
        for region in self._in_order():
            for new in region.replacements():
                _add(found, new)
        if found and found[-1].end == len(text) and not found[-1].text:
            found[-1] = _with_blank_lines_before(text, found[-1], found[-2].end if len(found) > 1 else 0)
        if self._appended:
            _add(found, Replacement(len(text), len(text), self._appendix(_tail(text, found))))
        return found

    def _locate(self, edit: intents.Edit) -> tuple[int, _Name]:
        """The index of the item whose region takes an edit, and the name of the item that may change."""
        outline = self.document.outline
        if isinstance(edit.target, Site):
            index = bisect_right(outline, edit.target.node.start, key=lambda entry: entry.start) - 1
            return index, _name(outline[index])
        assert isinstance(edit, intents.SetAttribute | intents.SetKey)
        name = (edit.name,) if isinstance(edit, intents.SetAttribute) else edit.keys[:1]
        return _indexes(self.document).get(name, len(outline) - 1), name

    def _reserve_name(self, index: int, name: _Name, edit: intents.Edit) -> None:
        """A region sees too little of the file to know whether a new top-level name is free."""
        target = edit.target
        if not isinstance(target, Site):
            if name in self._renamed or self._declared.get(name):
                raise Conflict(f"an earlier edit has renamed {name[0]}, or given its name to another")
            self._put(self._declared, name, ())
            return
        if target.node.start != self.document.outline[index].start:
            return
        new: _Name
        if isinstance(edit, intents.Relabel) and isinstance(target.node, Block):
            new = (target.node.type, *new_labels(target.node, edit.type, edit.name))
        elif isinstance(edit, intents.Rename) and isinstance(target.node, Attribute):
            new = (edit.name,)
        else:
            return
        if new != name and (len(new) == 1 or new[0] in _NAMED_ONCE):
            if new in _indexes(self.document):
                raise EditError(f"{'.'.join(new)} is declared in this file already")
            if self._declared.get(new, name) != name:
                raise Conflict(f"an earlier edit has declared {'.'.join(new)} in another way")
            self._put(self._declared, new, name)
        self._is_local = False
        self._put(self._renamed, name, self._renamed.get(name, new))

    def _declare(self, code: str) -> bool:
        """Note the names of new top-level blocks. False if the file has them all already."""
        self._is_local = False
        known = [
            self._declare_block(block, normalize(code[block.start : block.end]))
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
            layout = completed(self._whole(index)).layout
            if present := [layout.normalized(item) for item in layout.items if _name(item) == name]:
                if present != [words]:
                    raise EditError(f"{'.'.join(name)} is declared in this file already")
                return True
        known = name in self._declared
        if self._declared.get(name, words) != words:
            raise Conflict(f"an earlier edit has declared {'.'.join(name)} in another way")
        self._put(self._declared, name, words)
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


def _drop_trees(value: object) -> None:
    """A small region is soon parsed again, and the trees of thousands would fill the memory."""
    for each in value.values() if isinstance(value, dict) else (value,):
        if isinstance(each, Region) and len(each.origins) <= boundaries.SMALL and not each.additions:
            each.layout = Layout(each.layout.text, each.layout.style)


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
