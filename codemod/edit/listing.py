"""The items between a pair of brackets, and their commas: what lists and objects have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemod.edit.code import closed, ends_in_heredoc
from codemod.edit.json_code import JsonStyle
from codemod.edit.layout import erased, indented
from codemod.edit.page import Page
from codemod.edit.splices import Splice
from codemod.syntax import Node, Object, Token, Tuple


@dataclass(frozen=True, slots=True)
class Listing:
    page: Page
    opener: int
    closer: int
    items: Sequence[Node]

    @classmethod
    def of(cls, page: Page, node: Tuple | Object | None) -> "Listing":
        """None stands for the top level of a JSON file."""
        if node is None:
            return cls(page, page.tokens[0].start, page.tokens[-1].start, page.items)
        return cls(page, node.start, node.end - 1, node.items)

    @property
    def is_object(self) -> bool:
        return self.page.text[self.opener] == "{"

    @property
    def is_inline(self) -> bool:
        """Whether a new item would share the closer's line."""
        return self.page.same_line(self.items[-1].end if self.items else self.opener, self.closer)

    def comma_after(self, index: int) -> Token | None:
        end = self.items[index + 1].start if index + 1 < len(self.items) else self.closer
        tokens = self.page.tokens_in(self.items[index].end, end)
        return next((token for token in tokens if token.kind == "COMMA"), None)

    def appended(self, code: str) -> list[Splice]:
        return self._appended_inline(code) if self.is_inline else self._appended_line(code)

    def _appended_inline(self, code: str) -> list[Splice]:
        page, is_json = self.page, self.page.style.is_json
        end = page.blanks_before(self.closer)
        text = page.lay(code if is_json else closed(code), end)
        if not self.items:
            pad = " " if self.is_object and not is_json else ""
            lead = " " if end > self.opener + 1 else pad
            return [Splice(end, self.closer, lead + text + pad)]
        if self.comma_after(len(self.items) - 1):
            return [Splice(end, end, f" {text},")]
        return [Splice(end, end, (JsonStyle(page).comma if is_json else ", ") + text)]

    def _appended_line(self, code: str) -> list[Splice]:
        page, last = self.page, len(self.items) - 1
        indent = page.inner_indent(self.opener, self.items)
        trailing = self.comma_after(last) if self.items else None
        previous = self.comma_after(last - 1) if last > 0 else None
        needs_commas = page.style.is_json or not self.is_object
        splices = []
        if trailing and page.same_line(trailing.start, self.closer):
            return self._appended_inline(code)
        if trailing or not (self.items or self.is_object or page.style.is_json):
            code += self._comma(ends_in_heredoc(code))
        elif previous and page.starts_line(previous.start) and not page.ends_line(previous.end):
            code, indent = f", {code}", page.indent(previous.start)
        elif self.items and (needs_commas or previous):
            item = self.items[-1]
            comma = self._comma(page.ends_in_heredoc(item)).replace("\n", page.newline(item.end) + indent)
            splices.append(Splice(item.end, item.end, comma))
        return [*splices, page.new_lines(page.end_of_content(self.closer), code, indent)]

    def _comma(self, after_heredoc: bool) -> str:
        """A heredoc's line must end at its marker, and in an object that line end is the separator."""
        if not after_heredoc:
            return ","
        return "" if self.is_object else "\n,"

    def opened(self) -> Iterator[Splice]:
        """Put each item of a one-line listing on a line of its own."""
        page = self.page
        outer = page.newline(self.opener) + page.indent(self.opener)
        starts = [self.opener + 1] if page.tokens_in(self.opener + 1, self.closer) else []
        for index, item in enumerate(self.items):
            comma = self.comma_after(index)
            if comma and self.is_object and not page.style.is_json:
                yield Splice(comma.start, comma.end, "")
            elif not comma and not self.is_object and not page.style.is_json:
                yield Splice(item.end, item.end, ",")
            if comma and index + 1 < len(self.items):
                starts.append(comma.end)
        for start in starts:
            yield Splice(start, page.blanks_after(start), outer + page.style.unit)
        yield from indented(page, page.line(self.opener).next, self.closer)
        yield Splice(page.blanks_before(self.closer), self.closer, outer)

    def with_room_for_lines(self) -> Iterator[Splice]:
        """Give a list's closer a line of its own, so that each new item gets one too."""
        page, line = self.page, self.page.line(self.closer)
        if self.can_open:
            if line.comment and page.ends_line(self.closer + 1):
                # It is about the old items, and tools look for a suppression on the first line.
                start, end = line.comment.start, line.comment.end
                yield Splice(self.opener + 1, self.opener + 1, f" {page.text[start:end].rstrip()}")
                yield Splice(page.blanks_before(start), end, "")
            yield from self.opened()
        elif not page.starts_line(self.closer):
            outer = page.indent(self.opener)
            if page.indent(self.closer) == outer:
                yield Splice(line.text_start, line.text_start, page.style.unit)
            yield Splice(page.blanks_before(self.closer), self.closer, page.newline(self.closer) + outer)

    @property
    def can_open(self) -> bool:
        return self.page.same_line(self.opener, self.closer)

    def removed(self, index: int) -> list[Splice]:
        page, item = self.page, self.items[index]
        after, before = self.comma_after(index), self.comma_after(index - 1) if index else None
        if after and page.same_line(item.end, after.start):
            return erased(page, item.start, after.end)
        if before and page.same_line(before.start, item.start):
            return erased(page, before.start, item.end)
        comma = after or (before if page.style.is_json else None)
        if comma is None:
            return erased(page, item.start, item.end)
        return [*erased(page, item.start, item.end), *erased(page, comma.start, comma.end)]

    def reordered(self, order: Sequence[int]) -> Iterator[Splice]:
        """Commas stay. The comments above and beside an item go with it, if every item has such a place."""
        page = self.page
        spans = [self._with_inline_comments(index) for index in range(len(self.items))]
        places = [spans]
        ends = [self._end_with_comma(index, end) for index, (_, end) in enumerate(spans)]
        if all(page.starts_line(start) for start, _ in spans):
            places.append([(page.comments_start(start), page.line(start).start) for start, _ in spans])
        heredocs = [page.ends_in_heredoc(item) for item in self.items]
        if all(map(page.ends_line, ends)) and not any(heredocs):
            places.append([(end, page.line(end).end) for end in ends])
        for slot, index in enumerate(order):
            if slot != index:
                for place in places:
                    start, end = place[index]
                    yield Splice(*place[slot], page.text[start:end], source=start)
                if heredocs[index] and not heredocs[slot] and spans[slot][1] < page.line(spans[slot][1]).end:
                    end = spans[slot][1]
                    yield Splice(end, page.blanks_after(end), page.newline(end) + page.indent(end))

    def _with_inline_comments(self, index: int) -> tuple[int, int]:
        """An item with the `/* */` comments that lie between it and its commas."""
        page, item = self.page, self.items[index]
        start, end = item.start, item.end
        for token in reversed(page.tokens_in(self.items[index - 1].end if index else self.opener, start)):
            if token.kind != "COMMENT" or not page.same_line(token.start, start):
                break
            start = token.start
        comma = self.comma_after(index)
        limit = comma.start if comma else self.closer
        if page.same_line(end, limit):
            end = max(end, page.blanks_before(limit))
        return start, end

    def _end_with_comma(self, index: int, end: int) -> int:
        comma = self.comma_after(index)
        return comma.end if comma and self.page.same_line(end, comma.start) else end
