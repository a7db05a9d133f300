"""The kinds of line in plan text."""

import re
from typing import NamedTuple

from codemod.plan.address import ADDRESS, QUOTED

HEADER = re.compile(
    rf"# {{1,4}}(?P<address>{ADDRESS})(?P<deposed> \(deposed object \w+\))? ++"
    r"(?P<verdict>(?:will|must) ++(?:be|no longer) |is ++tainted|has ++(?:been|changed|moved))"
)
RESOURCE = re.compile(rf"(?:resource|data) +(?P<type>{QUOTED}) +{QUOTED} +\{{(?P<closed>\}})?")
SUMMARY = re.compile(r"Plan: (?:\d+ to import, )?(\d{1,9}) to add, (\d{1,9}) to change, (\d{1,9}) to destroy")
NO_CHANGES = re.compile(
    r"No changes\. (?:Your infrastructure|Infrastructure is|No objects need)"
    r"|without changing any real infrastructure|state, without changing any\b"
)

SCALAR = re.compile(rf"{QUOTED}|-?[0-9]++(?:\.[0-9]++)?(?:e[-+]?[0-9]++)?|true|false|null|\([a-z ,-]++\)")
OPENER = re.compile(r"\{|\[|jsonencode\(|<<[-~]?EOT")
ATTRIBUTE = re.compile(rf'(?P<name>{QUOTED}|[^\s"=]++) *+= ++')
BLOCK = re.compile(
    rf"(?P<name>[\w-]++)(?: (?P<label>{QUOTED}))? (?:\{{(?P<closed>\}})?|(?P<unknown>\(known after apply\)))"
    r"(?= #|$)"
)
_ELEMENT = rf"(?:{SCALAR.pattern}|\{{\}}?|\[\]?|jsonencode\((?:\{{\}}\)|\[\]\))?|<<[-~]?EOT)(?=,| ->| #|$)"
CLOSER = re.compile(r"[\]})](?=,| ->| #|$)")
ENTRY = re.compile(rf"{ATTRIBUTE.pattern}|[\w-]++(?: {QUOTED})? (?:\{{|\(known after apply\))|{_ELEMENT}")
ELISION = re.compile(r"(?:#|//)? ?[\[(<]? ?(?:\.{2,}|…|snip|cut|truncated)[\w .]{0,20}[\])>]?$", re.I)
# Text that comes after this on its line is part of a value, however much it looks like a plan.
WITHIN_VALUE = re.compile(r" {8}| {6}[-+~] | = ")

# Atlantis moves the marker to the first column and writes `!` for `~`. The text stays in its column.
_MARGIN = re.compile(r"\s*+(?:(-/\+|\+/-|\./\+|\+/\.|<=|[-+~!.])\s++)?")


class PlanLine(NamedTuple):
    marker: str
    column: int
    text: str


def split_line(raw: str) -> PlanLine:
    margin = _MARGIN.match(raw)
    assert margin is not None
    marker = "~" if margin[1] == "!" else margin[1] or ""
    return PlanLine(marker, len(margin[0].expandtabs(4)), raw[margin.end() :].rstrip())


def ends_resource(line: PlanLine) -> bool:
    text = line.text
    return bool(
        HEADER.match(text) or RESOURCE.match(text) or SUMMARY.match(text) or text.startswith(("```", "~~~"))
    )
