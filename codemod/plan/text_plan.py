"""Reads the text that `terraform plan` prints."""

import re
from collections import Counter

from codemod.plan.address import parse_address
from codemod.plan.compare import compare
from codemod.plan.logs import Stream, split_log
from codemod.plan.masks import MASKED, MASKED_RESOURCE
from codemod.plan.model import (
    FAILED,
    HOW_TO_PLAN,
    REFRESH_ONLY,
    TOO_DEEP,
    Action,
    Plan,
    PlanError,
    ResourceAddress,
    Sighting,
    merge,
)
from codemod.plan.raw import Raw, RawChange
from codemod.plan.redaction import Redactor
from codemod.plan.text_cursor import INDENT, Cursor, Frame
from codemod.plan.text_lines import HEADER, NO_CHANGES, RESOURCE, SUMMARY, PlanLine, split_line
from codemod.plan.text_values import BodyReader, Sides
from codemod.syntax import AttributePath

_ACTIONS = {"+": Action.CREATE, "-": Action.DELETE, "~": Action.UPDATE, "<=": Action.READ}
_ACTIONS |= dict.fromkeys(("-/+", "+/-", "./+", "+/."), Action.REPLACE)
# The first wording that the comments above a resource hold gives the JSON format's `action_reason`.
_REASONS = {
    "is tainted": "replace_because_tainted",
    "as requested": "replace_by_request",
    "replace_triggered_by": "replace_by_triggers",
    "must be replaced": "replace_because_cannot_update",
    "(depends on a resource": "read_because_dependency_pending",
    "(config refers to values": "read_because_config_unknown",
    "(config will be reloaded": "read_because_check_nested",
    "which is not in configuration": "delete_because_no_move_target",
    "(because module.": "delete_because_no_module",
    "is not in configuration": "delete_because_no_resource_config",
    "out of range for count": "delete_because_count_index",
    "not in for_each map": "delete_because_each_key",
    "(because resource ": "delete_because_wrong_repetition",
}
_DRIFT = ("has been", "has changed")
_REFUSALS = {
    "planned the following actions, but then": FAILED,
    "This is a refresh-only plan": REFRESH_ONLY,
    "Your infrastructure still matches the configuration": REFRESH_ONLY,
}
# The frame before "Error" ends in a letter where PowerShell garbled it.
_FAILURE = re.compile(r"Planning failed\.|(?:^|[^\w\s] {0,3}|[^\x00-\x7f] |\dZ? {1,3})Error: ")
_NARROWED = ("Resource targeting is in effect", "Planning failed.", "No objects need to be destroyed")
_NO_HEADER = "this resource lacks the line above it, `# ADDRESS will be ...`, which says which one it is"
_CUT_SHORT = f"the plan's resources are missing or cut off; {HOW_TO_PLAN}"


def read_text_plan(text: str, name: str) -> Plan | None:
    """None if nothing in the text comes from a plan."""
    redactor = Redactor()
    readers = [_StreamReader(stream, name, redactor) for stream in split_log(text, name)]
    for reader in readers:
        reader.read()
    sightings = sorted((each for reader in readers for each in reader.sightings), key=lambda each: each.line)
    complete = all(reader.complete for reader in readers)
    if sightings or (complete and any(reader.concluded for reader in readers)):
        return Plan(name, merge(sightings, name), complete)
    for reader in readers:
        if reader.trouble:
            raise reader.trouble
    return Plan(name, (), complete) if any(reader.concluded for reader in readers) else None


class _StreamReader:
    def __init__(self, stream: Stream, name: str, redactor: Redactor) -> None:
        self.sightings: list[Sighting] = []
        # The text reached a summary, or said that there are no changes.
        self.concluded = False
        # What to say if no resource turns up.
        self.trouble: PlanError | None = None
        self._stream = stream
        self._name = name
        self._redactor = redactor
        self._position = 0
        self._intact = True
        self._actions: Counter[Action] = Counter()
        self._drift: dict[ResourceAddress, tuple[Raw, Raw]] = {}

    @property
    def complete(self) -> bool:
        return self._intact and not self._actions

    def read(self) -> None:
        while line := self._take():
            if header := HEADER.match(line.text):
                self._resource(header)
            elif line.marker and RESOURCE.match(line.text):
                self._damaged(_NO_HEADER)
                self._body(line)
            elif summary := SUMMARY.match(line.text):
                self._conclude(tuple(map(int, summary.groups())))
            elif line.text == "Changes to Outputs:":
                self._skip_indented(line.column)
            else:
                self._prose(line.text)

    def _take(self) -> PlanLine | None:
        if self._position >= len(self._stream.lines):
            return None
        self._position += 1
        return split_line(self._stream.lines[self._position - 1])

    def _skip_indented(self, column: int) -> None:
        while line := self._take():
            if line.text and line.column <= column:
                self._position -= 1
                break

    @property
    def _number(self) -> int:
        return self._stream.numbers[self._position - 1]

    def _damaged(self, message: str) -> None:
        self._intact = False
        self.trouble = self.trouble or PlanError(self._name, message, self._number)

    def _prose(self, text: str) -> None:
        for wording, message in _REFUSALS.items():
            if wording in text:
                raise PlanError(self._name, message, self._number)
        if NO_CHANGES.search(text):
            self.concluded = True
        elif _FAILURE.search(text):
            self.trouble = self.trouble or PlanError(self._name, FAILED, self._number)
        if any(wording in text for wording in _NARROWED):
            self._intact = False

    def _conclude(self, summary: tuple[int, ...]) -> None:
        seen, replaced = self._actions, self._actions[Action.REPLACE]
        counts = (seen[Action.CREATE] + replaced, seen[Action.UPDATE], seen[Action.DELETE] + replaced)
        # Wrappers repeat the summary, above or below the plan.
        if summary != counts and (seen or not self.concluded):
            self._damaged(_CUT_SHORT)
        self.concluded = True
        self._actions.clear()
        self._drift.clear()

    def _resource(self, header: re.Match[str]) -> None:
        number = self._number
        verdict = " ".join(header.string[header.start("verdict") :].split())
        comments, line = self._opening(verdict)
        try:
            address = parse_address(header["address"])
        except ValueError:
            address = None
        opening = RESOURCE.match(line.text) if line else None
        if line and MASKED_RESOURCE.match(line.text):
            self._damaged(f"the plan has lost its indentation, and {MASKED}")
        if not line or not opening or not address or opening["type"] != f'"{address.type}"':
            self._damaged(_CUT_SHORT)
            return
        sides, replace_paths = self._body(line)
        if verdict.startswith(_DRIFT):
            if line.marker == "~":
                self._drift[address] = sides
        elif action := _ACTIONS.get(line.marker):
            # What is replaced with `destroy = false` is forgotten, and not counted as destroyed.
            self._actions[Action.CREATE if "." in line.marker else action] += 1
            if not header["deposed"]:
                reason = next((code for wording, code in _REASONS.items() if wording in comments), None)
                before = {} if action is Action.CREATE else sides.before
                raw = RawChange(address, action, before, sides.after, replace_paths, reason)
                raw.drift = self._drift.get(address)
                self.sightings.append(Sighting(compare(raw, self._redactor), number))

    def _opening(self, verdict: str) -> tuple[str, PlanLine | None]:
        """The comments above a resource, and the line after them. OpenTofu prints one without a `#`."""
        comments = [verdict]
        while (line := self._take()) and (not line.text or line.text.startswith(("#", "(because "))):
            if HEADER.match(line.text):
                self._position -= 1
                break
            comments.append(line.text)
        return "\n".join(comments), line

    def _body(self, opening: PlanLine) -> tuple[Sides, list[AttributePath]]:
        if opening.text.endswith("{}"):
            return Sides({}, {}), []
        cursor = Cursor(self._stream, self._position, opening.column)
        reader = BodyReader(cursor)
        try:
            # The first line of an excerpt often loses its indent of two.
            sides = reader.body(Frame(opening.column, "}", reach=INDENT + 2))
        except RecursionError:
            raise PlanError(self._name, TOO_DEEP, self._number) from None
        self._position = cursor.position
        self._intact = self._intact and not cursor.losses
        return sides, reader.replace_paths
