"""`# tfmend: ignore[rule]` and `# tfmend: ignore-file[rule]`."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from codemod.engine.candidates import TextRange
from codemod.engine.settings import ALL
from codemod.syntax import Attribute, Block, Document, ObjectItem, Token, comments, parse, walk
from codemod.terraform.config.data_files import LANGUAGES

_DIRECTIVE = re.compile(r"(?<![\w-])tfmend:[ \t]*ignore(-file)?(?![\w-])[ \t]*(?:\[([^\]\n]*))?")
_YAML_ENTRY = r"(?m)^\ufeff?( *)[^\s#\ufeff].*(?:\n(?:\1[ -].*|[ \t]*(?:#.*)?\r?$))*"
# NUL stands in for each character of a comment.
_BLANK = "\0 \t\r\ufeff"


class Suppression(NamedTuple):
    rules: tuple[str, ...]
    # Of the comment.
    line: int
    # The block, argument or map entry that it stands on or above.
    span: TextRange
    whole_file: bool

    def names(self, rule: str) -> bool:
        return rule in self.rules or ALL in self.rules


def suppressions(document: Document) -> list[Suppression]:
    """Those of a valid file. Text in a string or a heredoc is not a comment."""
    if document.is_json or b"tfmend:" not in document.data:
        return []
    if LANGUAGES.get(document.path.suffix) == "yaml":
        return list(_in_yaml(document))
    tree = parse(document.data)
    found = comments(tree)
    items: dict[int, TextRange] = {}
    for node in walk(tree):
        if isinstance(node, Block | Attribute | ObjectItem):
            items.setdefault(document.position(node.start)[0], TextRange(node.start, node.end))
    everything = TextRange(0, len(document.text) + 1)
    result = []
    for comment, (line, code) in zip(found, _attachments(document, found), strict=True):
        for directive in _DIRECTIVE.finditer(comment.text):
            rules = _rules(directive)
            span = everything if directive[1] else items.get(line, code)
            result.append(Suppression(rules, document.position(comment.start)[0], span, bool(directive[1])))
    return result


def _rules(directive: re.Match[str]) -> tuple[str, ...]:
    return (ALL,) if directive[2] is None else tuple(re.findall(r"""[^\s,"']+""", directive[2]))


def _in_yaml(document: Document) -> Iterator[Suppression]:
    """A comment stands for its line or the next, with the lines that are indented under that."""
    text = document.text
    for comment in re.finditer(r"(?<![^\s\ufeff])#.*", text):
        for directive in _DIRECTIVE.finditer(comment[0]):
            entry = re.compile(_YAML_ENTRY).search(text, text.rfind("\n", 0, comment.start()) + 1)
            span = (
                TextRange(0, len(text) + 1) if directive[1] else TextRange(*entry.span() if entry else (0, 0))
            )
            line, _ = document.position(comment.start())
            yield Suppression(_rules(directive), line, span, bool(directive[1]))


def _attachments(document: Document, found: Sequence[Token]) -> Iterator[tuple[int, TextRange]]:
    """For each comment, the line of code that it is on or directly above, and that line's span."""
    pieces, position = [], 0
    for comment in found:
        pieces += [document.text[position : comment.start], re.sub(r"[^\n]", "\0", comment.text)]
        position = comment.end
    lines = "".join([*pieces, document.text[position:]]).split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    index = 0
    for comment in found:
        # Comments come in order, so one that shares a run of comment lines with the last shares its answer.
        index = max(index, document.position(comment.end - 1)[0] - 1)
        first = document.position(comment.start)[0] - 1
        if lines[first].strip(_BLANK):
            yield first + 1, TextRange(starts[first], starts[first + 1] - 1)
            continue
        while index + 1 < len(lines) and "\0" in lines[index] and not lines[index].strip(_BLANK):
            index += 1
        is_code = bool(lines[index].strip(_BLANK))
        yield (
            (index + 1, TextRange(starts[index], starts[index + 1] - 1)) if is_code else (0, TextRange(0, 0))
        )
