"""Folds all but the last items of a list or a JSON object that grows, the new items among them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from codemod.edit.code import read_expression
from codemod.edit.errors import EditError
from codemod.edit.excerpt import Excerpt
from codemod.edit.focus import Focus
from codemod.edit.folding import Fold, Folder, Holder, line_break_before
from codemod.edit.intents import Append
from codemod.edit.lines import essence
from codemod.edit.overlay import Overlay, Patch
from codemod.syntax import Attribute, Node, ObjectItem, Site, Template, Tuple, tokens

# A new item is laid out after this many of its neighbours.
_SHOWN = 2
# How many items may be in view before they are folded.
MOST = 5


@dataclass(frozen=True, slots=True)
class Tail:
    """The fold for the next addition. It holds for as long as these patches are as they were."""

    fold: Fold
    patches: tuple[Patch, ...]
    # It may have keys that the fold does not hide: such an edit only sees more than it needs.
    keys: set[Hashable]


def key_of(focus: Focus, is_json: bool) -> Hashable | None:
    """Equal to the key of any item that would make the addition needless. None if there is no telling."""
    if not isinstance(focus.adds, Append):
        return focus.adds
    try:
        key = _key(read_expression(focus.adds.code))
    except EditError:
        return None
    return key if isinstance(key, str) or not is_json else None


def tail_folds(
    folder: Folder, overlay: Overlay, focus: Focus, tail: Tail | None, key: Hashable | None
) -> list[Fold]:
    node = focus.node
    holder = folder.holder(node)
    if holder is None or key is None:
        return []
    stop = len(holder.items) - _SHOWN
    if tail and tail.patches == _patches(overlay, holder, tail.fold):
        is_hidden = key in tail.keys or (isinstance(node, Tuple) and key in _keys(node))
        return [] if is_hidden else [tail.fold]
    fold = folder.run(holder, 0, stop) if stop > 0 else None
    if not isinstance(node, Tuple):
        return [*filter(None, [fold]), *folder.insides(holder.items[max(stop, 0) :])]
    return [fold] if fold and overlay.is_intact(fold.start - 1, fold.end) and key not in _keys(node) else []


def next_tail(
    excerpt: Excerpt, overlay: Overlay, holder: Holder, site: Site[Node] | None, tail: Tail | None
) -> Tail | None:
    """After an addition. `overlay` has its result."""
    page = excerpt.piece.page
    if holder.closer in overlay.rebuilt:
        return None
    items: Sequence[Node] = excerpt.piece.find(site).children if site else page.items
    stop = len(items) - _SHOWN
    if stop < 1 or (len(items) < MOST and not tail):
        return None
    start, end = items[0].start, items[stop].start
    line_break = line_break_before(page.text, end)
    if not (line_break and line_break_before(page.text, start)):
        if "\n" in page.text[page.line(start).start : page.line(items[-1].end).end]:
            return None
        line_break = ""
    first, last = excerpt.cursor(start), excerpt.cursor(end)
    if first is None or last is None:
        return None
    lead = page.text[start - first[1] : start]
    fold = Fold(first[0], last[0], lead + holder.stand_in() + holder.separator(line_break), last[1])
    keys = tail.keys if tail else set()
    keys.update(map(_key, items[:stop]))
    return Tail(fold, _patches(overlay, holder, fold), keys)


def _patches(overlay: Overlay, holder: Holder, fold: Fold) -> tuple[Patch, ...]:
    """An item of a list is known by all its text, and one of an object by its key alone."""
    if holder.kind is Tuple:
        return overlay.within(holder.start, holder.closer + 1)
    return overlay.within(holder.start, fold.start + 1) + overlay.within(fold.end, holder.closer + 1)


@lru_cache(maxsize=4)
def _keys(node: Tuple) -> frozenset[Hashable]:
    return frozenset(map(_key, node.items))


def _key(item: Node) -> Hashable:
    if isinstance(item, Attribute | ObjectItem):
        return item.name
    if isinstance(item, Template) and item.literal is not None:
        return item.literal
    return essence(token for token in tokens(item) if token.kind != "NEWLINE")
