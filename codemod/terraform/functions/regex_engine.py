"""Regular expressions with the syntax and the matches of Go, in which Terraform is written.

Python's engines read some patterns differently, and only a clock can stop them on a hostile one. This one
never tries a branch twice at one place and counts its steps, so it gives up alike on every machine.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from codemod.terraform.functions.primitives import FunctionError, Unsupported

_MAX_STEPS = 1_000_000
# In characters, and in instructions.
_MAX_SIZE = 10_000
_MAX_NESTING = 100
# Go's own limit on a count, and on the product of nested counts.
_MAX_COUNT = 1000

# An instruction is one of these and its argument. Distances are relative, so that code can be copied.
_CHARACTER = "character"  # Take one character that passes a test.
_ASSERTION = "assertion"  # Go on if an empty pattern matches here.
_BRANCH = "branch"  # Try the first of two distances, then the second.
_JUMP = "jump"
_MARK = "mark"  # Note the position as the start or the end of a group.
_Instruction = tuple[str, Any]
_Test = Callable[[str], object]

_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_PERL_CLASSES = {"d": "0-9", "s": r"\t\n\f\r ", "w": "0-9A-Za-z_"}
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t ",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\t-\r ",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_CATEGORIES = r"L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?"
# In Python's syntax, whose `\B` does not match in an empty text.
_ASSERTIONS = {"^": r"\A", "$": r"\Z", r"\A": r"\A", r"\z": r"\Z", r"\b": r"\b", r"\B": r"(?!\b)"}
_IN_MULTILINE_MODE = {"^": "(?m:^)", "$": "(?m:$)"}
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_REPEAT = r"([*+?]|\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\})(\??)"
_INVALID = "the pattern is not valid"


class RegexMatch(NamedTuple):
    start: int
    end: int
    # The whole match comes first. A group that took no part is None.
    groups: list[str | None]


class Regex:
    def __init__(self, pattern: str) -> None:
        compiler = _Compiler(pattern)
        self._code = compiler.whole()
        self._ignores_case = compiler.ignores_case
        # A step costs more with long classes and many groups.
        self._max_steps = _MAX_STEPS // (1 + (compiler.longest_class + compiler.group_count) // 8)
        self.group_count = compiler.group_count
        self.group_numbers = compiler.group_numbers

    def matches(self, text: str) -> Iterator[RegexMatch]:
        """As in Go, an empty match right after another match does not count."""
        if self._ignores_case and not text.isascii():
            raise Unsupported("only the case of ASCII letters is followed")
        steps = iter(range(self._max_steps))
        position, previous_end = 0, -1
        while marks := self._search(text, position, steps):
            start, end = marks[:2]
            if end != previous_end:
                spans = zip(marks[::2], marks[1::2], strict=True)
                yield RegexMatch(start, end, [text[a:b] if b >= 0 else None for a, b in spans])
            position, previous_end = end + (start == end), end

    def _search(self, text: str, start: int, steps: Iterator[int]) -> tuple[int, ...] | None:
        """The start and the end of each group in the first match."""
        if start > len(text):
            return None
        code, unset = self._code, (-1, -1) * (self.group_count + 1)
        tried: set[tuple[int, int]] = set()
        waiting: list[tuple[int, int, tuple[int, ...]]] = []
        at, position, marks = 0, start, unset
        for _ in steps:
            if at == len(code):
                return marks
            kind, argument = code[at]
            holds, distance = True, 1
            if kind == _CHARACTER:
                holds = position < len(text) and argument(text[position])
                position += 1
            elif kind == _ASSERTION:
                holds = argument.match(text, position)
            elif kind == _MARK:
                marks = (*marks[:argument], position, *marks[argument + 1 :])
            elif kind == _JUMP:
                distance = argument
            elif holds := (at, position) not in tried:
                tried.add((at, position))
                distance = argument[0]
                waiting.append((at + argument[1], position, marks))
            if holds:
                at += distance
            elif waiting:
                at, position, marks = waiting.pop()
            elif start < len(text):
                start += 1
                at, position, marks = 0, start, unset
            else:
                return None
        raise Unsupported("the search is too costly")


@dataclass(slots=True)
class _Fragment:
    """The code for a part of a pattern."""

    code: list[_Instruction] = field(default_factory=list)
    may_be_empty: bool = True
    # The largest product of nested counts in it.
    copies: int = 1

    def add(self, other: "_Fragment") -> None:
        self.code += other.code
        self.may_be_empty &= other.may_be_empty
        self.copies = max(self.copies, other.copies)
        _check_size(len(self.code))

    def either(self, other: "_Fragment") -> "_Fragment":
        code = [(_BRANCH, (1, len(self.code) + 2)), *self.code, (_JUMP, len(other.code) + 1), *other.code]
        _check_size(len(code))
        return _Fragment(code, self.may_be_empty or other.may_be_empty, max(self.copies, other.copies))

    def marked(self, group: int) -> "_Fragment":
        code = [(_MARK, 2 * group), *self.code, (_MARK, 2 * group + 1)]
        return _Fragment(code, self.may_be_empty, self.copies)

    def repeated(self, least: int, most: int | None, is_greedy: bool) -> "_Fragment":
        count, size = max(least, most or 1), len(self.code)
        if count > _MAX_COUNT or (most is not None and most < least):
            raise FunctionError(_INVALID)
        if self.copies * count > _MAX_COUNT:
            raise Unsupported("the pattern nests large counts")
        _check_size(size * count)

        def branch(more: int, done: int) -> _Instruction:
            return _BRANCH, (more, done) if is_greedy else (done, more)

        code = self.code * least
        if most is not None:
            for left in range(most - least, 0, -1):
                code += [branch(1, left * (size + 1)), *self.code]
        elif least:
            code.append(branch(-size, 1))
        elif self.may_be_empty:
            # Go reads this as `(x+)?`, which lets an empty pass set the groups.
            code = [branch(1, size + 2), *self.code, branch(-size, 1)]
        else:
            code = [branch(1, size + 2), *self.code, (_JUMP, -size - 1)]
        return _Fragment(code, self.may_be_empty or not least, self.copies * count)


class _Compiler:
    """Raises `FunctionError` only for what every release of Go refuses."""

    def __init__(self, pattern: str) -> None:
        self.group_count = 0
        self.group_numbers: dict[str, int] = {}
        self.ignores_case = False
        self.longest_class = 0
        self._pattern = pattern
        self._position = 0
        self._flags: set[str] = set()

    def whole(self) -> list[_Instruction]:
        _check_size(len(self._pattern))
        fragment = self._alternatives(0)
        if self._position < len(self._pattern):
            raise FunctionError(_INVALID)
        return fragment.marked(0).code

    def _peek(self, token: str) -> re.Match[str] | None:
        return re.compile(token, re.ASCII | re.DOTALL).match(self._pattern, self._position)

    def _take(self, token: str) -> re.Match[str] | None:
        if found := self._peek(token):
            self._position = found.end()
        return found

    def _expect(self, token: str) -> re.Match[str]:
        if found := self._take(token):
            return found
        raise FunctionError(_INVALID)

    def _alternatives(self, depth: int) -> _Fragment:
        if max(depth, self.group_count) > _MAX_NESTING:
            raise Unsupported("the pattern has too many groups")
        fragment = self._sequence(depth)
        while self._take(r"\|"):
            fragment = fragment.either(self._sequence(depth))
        return fragment

    def _sequence(self, depth: int) -> _Fragment:
        sequence = _Fragment()
        while self._peek(r"[^|)]"):
            if flags := self._take(r"\(\?([imsU]*)(?:-([imsU]+))?\)"):
                self._set_flags(flags)
            elif quoted := self._take(r"\\Q(.*?)(?:\\E|\Z)"):
                for character in quoted[1]:
                    sequence.add(_taking(self._range(character, character)))
            else:
                sequence.add(self._repeated(self._atom(depth)))
                continue
            if self._peek(_REPEAT):
                raise Unsupported("the pattern repeats flags or quoted text")
        return sequence

    def _repeated(self, atom: _Fragment) -> _Fragment:
        if not (repeat := self._take(_REPEAT)):
            return atom
        operator, first, comma, last, lazy = repeat.groups()
        if len(operator) > len("{1000,1000}"):
            raise Unsupported("a count is too large")
        least, most = _COUNTS.get(operator) or (int(first), int(last or first) if last or not comma else None)
        return atom.repeated(least, most, is_greedy=bool(lazy) == ("U" in self._flags))

    def _atom(self, depth: int) -> _Fragment:
        if self._peek(_REPEAT):
            raise FunctionError(_INVALID)
        if self._take(r"\("):
            return self._group(depth + 1)
        if found := self._take(r"[$^]|\\[AzbB]"):
            table = _ASSERTIONS | _IN_MULTILINE_MODE if "m" in self._flags else _ASSERTIONS
            return _Fragment([(_ASSERTION, re.compile(table[found[0]], re.ASCII))])
        if self._take(r"\."):
            return _taking(bool if "s" in self._flags else "\n".__ne__)
        if found := self._take(r"\[(\^?)"):
            return _taking(_negated(self._bracketed(), bool(found[1])))
        if test := self._escaped_class():
            return _taking(test)
        character = self._character()
        return _taking(self._range(character, character))

    def _group(self, depth: int) -> _Fragment:
        outer_flags, number = self._flags, 0
        if flags := self._take(r"\?([imsU]*)(?:-([imsU]+))?:"):
            self._set_flags(flags)
        elif self._peek(r"\?<\w"):
            raise Unsupported("only later releases take this form of a name")
        else:
            number = self.group_count = self.group_count + 1
            if name := self._take(r"\?P<(\w+)>"):
                if name[1] in self.group_numbers:
                    raise Unsupported("two groups have one name")
                self.group_numbers[name[1]] = number
        fragment = self._alternatives(depth)
        self._expect(r"\)")
        self._flags = outer_flags
        return fragment.marked(number) if number else fragment

    def _set_flags(self, flags: re.Match[str]) -> None:
        self._flags = self._flags.union(flags[1]).difference(flags[2] or "")
        self.ignores_case |= "i" in self._flags

    def _bracketed(self) -> _Test:
        tests: list[_Test] = []
        while not (tests and self._take(r"\]")):
            if len(tests) > _MAX_COUNT:
                raise Unsupported("a class is too large")
            if posix := self._take(r"\[:(\^?)(.*?):\]"):
                if posix[2] not in _POSIX_CLASSES:
                    raise FunctionError(_INVALID)
                tests.append(_negated(self._one_of(_POSIX_CLASSES[posix[2]]), bool(posix[1])))
            elif test := self._escaped_class():
                tests.append(test)
            else:
                first = self._character()
                tests.append(self._range(first, self._character() if self._take(r"-(?=[^\]])") else first))
        self.longest_class = max(self.longest_class, len(tests))
        return lambda character: any(test(character) for test in tests)

    def _escaped_class(self) -> _Test | None:
        if found := self._take(r"\\([dswDSW])"):
            return _negated(self._one_of(_PERL_CLASSES[found[1].lower()]), found[1].isupper())
        if "i" not in self._flags and (found := self._take(rf"\\([pP])([LMNPSZ]|\{{(?:{_CATEGORIES})\}})")):
            category = found[2].strip("{}")
            return _negated(lambda each: unicodedata.category(each).startswith(category), found[1] == "P")
        if self._peek(r"\\[pP]"):
            raise Unsupported("the meaning of this Unicode class depends on the release")
        return None

    def _character(self) -> str:
        if not self._take(r"\\"):
            return self._expect(".")[0]
        if octal := self._take("0[0-7]{0,2}|[1-7][0-7]{1,2}"):
            return chr(int(octal[0], 8))
        if hexadecimal := self._take(r"x([0-9A-Fa-f]{2}|\{0*(?:10|[0-9A-Fa-f])?[0-9A-Fa-f]{1,4}\})"):
            return chr(int(hexadecimal[1].strip("{}"), 16))
        escaped = self._expect(r"[afnrtv]|(?![0-9A-Za-z])[\x00-\x7f]")[0]
        return _CONTROLS.get(escaped, escaped)

    def _range(self, first: str, last: str) -> _Test:
        if last < first:
            raise FunctionError(_INVALID)
        if "i" not in self._flags:
            return lambda character: first <= character <= last
        if not last.isascii():
            raise Unsupported("only the case of ASCII letters is followed")
        return lambda character: first <= character.lower() <= last or first <= character.upper() <= last

    def _one_of(self, members: str) -> _Test:
        return re.compile(f"[{members}]", re.ASCII | (re.IGNORECASE if "i" in self._flags else 0)).match


def _taking(test: _Test) -> _Fragment:
    return _Fragment([(_CHARACTER, test)], may_be_empty=False)


def _negated(test: _Test, is_negated: bool) -> _Test:
    return (lambda character: not test(character)) if is_negated else test


def _check_size(size: int) -> None:
    if size > _MAX_SIZE:
        raise Unsupported("the pattern is too large")
