"""Edits of lists and objects. The top level of a JSON file, given as None, is an object too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from codemod.edit.errors import Conflict, EditError
from codemod.edit.expressions import native, replace_expression
from codemod.edit.json_code import JsonStyle
from codemod.edit.region import Region
from codemod.edit.snippets import closed, ends_in_heredoc, read_expression, standalone, within
from codemod.edit.splices import Splice
from codemod.edit.text import Layout, normalize
from codemod.edit.whitespace import erased, indented, make_room
from codemod.syntax import (
    Attribute,
    Expression,
    Node,
    Object,
    ObjectItem,
    Parenthesized,
    Site,
    Template,
    Token,
    Tuple,
    is_null,
    quote,
)
from codemod.syntax.formatting import format_key


class Listing(NamedTuple):
    layout: Layout
    opener: int
    closer: int
    items: Sequence[Node]

    @classmethod
    def of(cls, layout: Layout, node: Tuple | Object | None) -> "Listing":
        """None stands for the top level of a JSON file."""
        if node is None:
            return cls(layout, layout.tokens[0].start, layout.tokens[-1].start, layout.items)
        return cls(layout, node.start, node.end - 1, node.items)

    @property
    def is_object(self) -> bool:
        return self.layout.text[self.opener] == "{"

    @property
    def is_inline(self) -> bool:
        """Whether a new item would share the closer's line."""
        return self.layout.same_line(self.items[-1].end if self.items else self.opener, self.closer)

    def comma_after(self, index: int) -> Token | None:
        end = self.items[index + 1].start if index + 1 < len(self.items) else self.closer
        tokens = self.layout.tokens_in(self.items[index].end, end)
        return next((token for token in tokens if token.kind == "COMMA"), None)

    def appended(self, *codes: str) -> list[Splice]:
        """Of several, none may end in a heredoc."""
        return self._appended_inline(codes) if self.is_inline else self._appended_lines(codes)

    def _appended_inline(self, codes: Sequence[str]) -> list[Splice]:
        layout, is_json = self.layout, self.layout.style.is_json
        end = layout.blanks_before(self.closer)
        comma = JsonStyle(layout).comma if is_json else ", "
        code = comma.join(codes)
        text = layout.lay(code if is_json else closed(code), end)
        if not self.items:
            pad = " " if self.is_object and not is_json else ""
            lead = " " if end > self.opener + 1 else pad
            return [Splice(end, self.closer, lead + text + pad)]
        if self.comma_after(len(self.items) - 1):
            return [Splice(end, end, f" {text},")]
        return [Splice(end, end, comma + text)]

    def _appended_lines(self, codes: Sequence[str]) -> list[Splice]:
        layout, last = self.layout, len(self.items) - 1
        indent = layout.inner_indent(self.opener, self.items)
        trailing = self.comma_after(last) if self.items else None
        previous = self.comma_after(last - 1) if last > 0 else None
        needs_commas = layout.style.is_json or not self.is_object
        splices, code = [], "\n".join(codes)
        if trailing and layout.same_line(trailing.start, self.closer):
            return self._appended_inline(codes)
        if trailing or not (self.items or self.is_object or layout.style.is_json):
            code = "\n".join(each + self._comma(ends_in_heredoc(each)) for each in codes)
        elif previous and layout.starts_line(previous.start) and not layout.ends_line(previous.end):
            code, indent = "\n".join(f", {each}" for each in codes), layout.indent(previous.start)
        elif self.items and (needs_commas or previous):
            item, code = self.items[-1], ",\n".join(codes)
            comma = self._comma(layout.ends_in_heredoc(item)).replace("\n", layout.newline(item.end) + indent)
            splices.append(Splice(item.end, item.end, comma))
        return [*splices, layout.new_lines(layout.end_of_content(self.closer), code, indent)]

    def _comma(self, after_heredoc: bool) -> str:
        """A heredoc's line must end at its marker, and in an object that line end is the separator."""
        if not after_heredoc:
            return ","
        return "" if self.is_object else "\n,"

    def opened(self) -> Iterator[Splice]:
        """Put each item of a one-line listing on a line of its own."""
        layout = self.layout
        outer = layout.newline(self.opener) + layout.indent(self.opener)
        starts = [self.opener + 1] if layout.tokens_in(self.opener + 1, self.closer) else []
        for index, item in enumerate(self.items):
            comma = self.comma_after(index)
            if comma and self.is_object and not layout.style.is_json:
                yield Splice(comma.start, comma.end, "")
            elif not comma and not self.is_object and not layout.style.is_json:
                yield Splice(item.end, item.end, ",")
            if comma and index + 1 < len(self.items):
                starts.append(comma.end)
        for start in starts:
            yield Splice(start, layout.blanks_after(start), outer + layout.style.unit)
        yield from indented(layout, layout.line(self.opener).next, self.closer)
        yield Splice(layout.blanks_before(self.closer), self.closer, outer)

    def with_room_for_lines(self) -> Iterator[Splice]:
        """Give a list's closer a line of its own, so that each new item gets one too."""
        layout, line = self.layout, self.layout.line(self.closer)
        if self.can_open:
            if line.comment and layout.ends_line(self.closer + 1):
                # It is about the old items, and tools look for a suppression on the first line.
                start, end = line.comment.start, line.comment.end
                yield Splice(self.opener + 1, self.opener + 1, f" {layout.text[start:end].rstrip()}")
                yield Splice(layout.blanks_before(start), end, "")
            yield from self.opened()
        elif not layout.starts_line(self.closer):
            outer = layout.indent(self.opener)
            if layout.indent(self.closer) == outer:
                yield Splice(line.text_start, line.text_start, layout.style.unit)
            yield Splice(layout.blanks_before(self.closer), self.closer, layout.newline(self.closer) + outer)

    @property
    def can_open(self) -> bool:
        return self.layout.same_line(self.opener, self.closer)

    def removed(self, index: int) -> list[Splice]:
        layout, item = self.layout, self.items[index]
        after, before = self.comma_after(index), self.comma_after(index - 1) if index else None
        if after and layout.same_line(item.end, after.start):
            return erased(layout, item.start, after.end)
        if before and layout.same_line(before.start, item.start):
            return erased(layout, before.start, item.end)
        comma = after or (before if layout.style.is_json else None)
        if comma is None:
            return erased(layout, item.start, item.end)
        return [*erased(layout, item.start, item.end), *erased(layout, comma.start, comma.end)]

    def reordered(self, order: Sequence[int]) -> Iterator[Splice]:
        """Commas stay. The comments above and beside an item go with it, if every item has such a place."""
        layout = self.layout
        spans = [self._with_inline_comments(index) for index in range(len(self.items))]
        places = [spans]
        ends = [self._end_with_comma(index, end) for index, (_, end) in enumerate(spans)]
        if all(layout.starts_line(start) for start, _ in spans):
            places.append([(layout.comments_start(start), layout.line(start).start) for start, _ in spans])
        heredocs = [layout.ends_in_heredoc(item) for item in self.items]
        if all(map(layout.ends_line, ends)) and not any(heredocs):
            places.append([(end, layout.line(end).end) for end in ends])
        for slot, index in enumerate(order):
            if slot != index:
                for place in places:
                    start, end = place[index]
                    yield Splice(*place[slot], layout.text[start:end], source=start)
                if (
                    heredocs[index]
                    and not heredocs[slot]
                    and spans[slot][1] < layout.line(spans[slot][1]).end
                ):
                    end = spans[slot][1]
                    yield Splice(end, layout.blanks_after(end), layout.newline(end) + layout.indent(end))

    def _with_inline_comments(self, index: int) -> tuple[int, int]:
        """An item with the `/* */` comments that lie between it and its commas."""
        layout, item = self.layout, self.items[index]
        start, end = item.start, item.end
        for token in reversed(layout.tokens_in(self.items[index - 1].end if index else self.opener, start)):
            if token.kind != "COMMENT" or not layout.same_line(token.start, start):
                break
            start = token.start
        comma = self.comma_after(index)
        limit = comma.start if comma else self.closer
        if layout.same_line(end, limit):
            end = max(end, layout.blanks_before(limit))
        return start, end

    def _end_with_comma(self, index: int, end: int) -> int:
        comma = self.comma_after(index)
        return comma.end if comma and self.layout.same_line(end, comma.start) else end


def append(region: Region, node: Tuple, code: str) -> None:
    if has_item(region, node, code):
        return
    listing = Listing.of(region.layout, node)
    code = native(region.layout, code, inline=listing.is_inline and bool(node.items))
    tall_style = region.layout.style.is_json and not node.items and JsonStyle(region.layout).tall_lists
    if listing.can_open and ("\n" in code or tall_style):
        node = open_list(region, node)
    region.splice(Listing.of(region.layout, node).appended(code))


def open_list(region: Region, node: Tuple) -> Tuple:
    node = make_room(region, node)
    return region.rearrange(Listing.of(region.layout, node).opened(), node)


def has_item(region: Region, node: Tuple, code: str) -> bool:
    wanted, layout = read_expression(code), region.layout
    if isinstance(wanted, Template) and wanted.literal is not None:
        return any(isinstance(item, Template) and item.literal == wanted.literal for item in node.items)
    words = normalize(native(layout, code), layout.style.is_json)
    return any(layout.normalized(item) == words for item in node.items)


def remove_item(region: Region, site: Site[Tuple], position: int | str) -> None:
    if not isinstance(position, int) or not 0 <= position < len(site.node.items):
        raise EditError(f"the list has no item at position {position!r}")
    node = region.find(site)
    index = _present_positions(region, site, node).get(position)
    if index is not None:
        region.require_untouched(node.items[index])
        region.splice(Listing.of(region.layout, node).removed(index))


def reorder(region: Region, site: Site[Tuple], order: tuple[int, ...]) -> None:
    """Items that were removed since are skipped, and items that were added keep their places."""
    if sorted(order) != list(range(len(site.node.items))):
        raise EditError(f"the new order must name each of the list's {len(site.node.items)} positions once")
    if site.node.start in region.history.ordered:
        raise Conflict("an earlier edit has given this list another order")
    region.history = replace(region.history, ordered=region.history.ordered | {site.node.start})
    node = region.find(site)
    present = _present_positions(region, site, node)
    moves = dict(
        zip(sorted(present.values()), (present[old] for old in order if old in present), strict=True)
    )
    region.splice(
        Listing.of(region.layout, node).reordered([moves.get(i, i) for i in range(len(node.items))])
    )


def _present_positions(region: Region, site: Site[Tuple], node: Tuple) -> dict[int, int]:
    """From the original position of each item that is left, to its present one."""
    starts = {item.start: position for position, item in enumerate(site.node.items)}
    return {
        starts[origin]: index
        for index, item in enumerate(node.items)
        for origin in region.origins_in(item)
        if origin in starts
    }


def set_key(region: Region, node: Object | None, keys: Sequence[str], code: str) -> None:
    listing = Listing.of(region.layout, node)
    if members := _named(listing.items, keys[0]):
        # Of two equal keys, the last one counts.
        set_within(region, members[-1].value, keys, code)
    else:
        _add(region, node, keys, standalone(code))


def set_within(region: Region, value: Expression, keys: Sequence[str], code: str) -> None:
    """Carry on into the value that the first key has."""
    inner = value
    while isinstance(inner, Parenthesized):
        inner = inner.expression
    if len(keys) > 1 and isinstance(inner, Object):
        set_key(region, inner, keys[1:], code)
    elif len(keys) == 1 or is_null(inner):
        replace_expression(region, value, nested(keys[1:], code))
    else:
        region.require_untouched(value)
        raise EditError(f"{keys[0]} is not written as an object, so no key can be set in it")


def nested(keys: Sequence[str], code: str, inline: bool = False) -> str:
    """The objects that hold the code under the keys."""
    code = standalone(code)
    for key in reversed(keys):
        item = f"{format_key(key)} = {code}"
        code = f"{{ {item} }}" if inline else within("{", item, "}")
    return code


def _add(region: Region, node: Object | None, keys: Sequence[str], code: str) -> None:
    listing = Listing.of(region.layout, node)
    inline = stays_inline(listing, node) and ("\n" not in code or region.layout.style.is_json)
    entry = new_entry(listing, keys, code, inline)
    if not inline and listing.can_open:
        if node is None:
            region.splice(listing.opened())
        else:
            node = make_room(region, node)
            node = region.rearrange(Listing.of(region.layout, node).opened(), node)
        listing = Listing.of(region.layout, node)
    region.splice(listing.appended(entry))


def new_entry(listing: Listing, keys: Sequence[str], code: str, inline: bool) -> str:
    value = native(listing.layout, nested(keys[1:], code, inline), inline)
    return _head(listing.layout, listing.items, keys[0]) + value


def stays_inline(listing: Listing, node: Object | None) -> bool:
    """An empty object opens up, unless it shares its line with an object or a list around it."""
    if listing.items or node is None or not listing.is_inline:
        return listing.is_inline and bool(listing.items)
    layout = listing.layout
    return any(token.text in ("}", "]") for token in layout.tokens_in(node.end, layout.line(node.end).end))


def _head(layout: Layout, items: Sequence[Node], key: str) -> str:
    """The key and its separator, written as the neighbours are."""
    if layout.style.is_json:
        style = JsonStyle(layout)
        return style.string(key) + style.colon
    name = quote(key) if quotes_keys(items) else format_key(key)
    last = items[-1] if items else None
    if not isinstance(last, ObjectItem) or last.equals.text == "=":
        return f"{name} = "
    return f"{name} : " if last.equals.leading else f"{name}: "


def quotes_keys(items: Sequence[Node]) -> bool:
    """Whether all keys have quotes, but for those in parentheses."""
    keys = (item.key for item in items if isinstance(item, ObjectItem))
    quoted = (isinstance(key, Template) for key in keys if not isinstance(key, Parenthesized))
    return next(quoted, False) and all(quoted)


@lru_cache(maxsize=8)
def values_of(node: Object) -> dict[str | None, Expression]:
    """Of two equal keys, the last one counts."""
    return {item.name: item.value for item in node.items}


def remove_key(region: Region, node: Object | None, key: str) -> None:
    """Remove the last item with that key."""
    listing = Listing.of(region.layout, node)
    if members := _named(listing.items, key):
        region.require_untouched(members[-1])
        region.splice(listing.removed(listing.items.index(members[-1])))


def _named(items: Sequence[Node], key: str) -> list[Attribute | ObjectItem]:
    return [item for item in items if isinstance(item, Attribute | ObjectItem) and item.name == key]
