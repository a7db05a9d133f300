"""Branch names and markers. They are stored on forges, so every later release must still read version 1."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

BRANCH_PREFIX = "tfmend/"
VERSION = 1

_ISSUE_MARKER = re.compile(r"<!-- tfmend:issue-v(?P<version>[0-9]{1,6})(?P<fields> [^>\n]*)-->")
_MARKER = re.compile(r"\s*<!-- tfmend:v(?P<version>[0-9]{1,6})(?P<fields> [^>\n]*)-->")
# Keeps a marker small beside the 4,000 characters of Azure DevOps.
_MOST_PLACES = 40


def digest(*parts: object, length: int = 8) -> str:
    return hashlib.sha256(json.dumps(parts).encode("ascii")).hexdigest()[:length]


def digests(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(digest, texts))


def branch_name(grouping: str, name: str, base: str) -> str:
    slug = re.sub("[^a-z0-9]+", "-", name.lower())[-48:].strip("-") or grouping
    return f"{BRANCH_PREFIX}{slug}-{digest(grouping, name, base)}"


@dataclass(frozen=True, slots=True)
class ScanCoverage:
    """What a scan could see, or what it must see to update or close a request. All are digests."""

    # Rules, plans and flags that let findings appear.
    inputs: frozenset[str] = frozenset()
    # Exclusions that hide findings.
    limits: frozenset[str] = frozenset()

    def covers(self, other: "ScanCoverage") -> bool:
        return self.inputs >= other.inputs and self.limits <= other.limits

    def adding(self, words: Iterable[str]) -> "ScanCoverage":
        return ScanCoverage(self.inputs | digests(words), self.limits)


@dataclass(frozen=True, slots=True)
class Marker:
    """The first line of a request's body."""

    # A digest of the changed lines.
    fix: str = ""
    # A digest of what the body says, without line numbers.
    text: str = ""
    coverage: ScanCoverage = ScanCoverage()
    # A digest of each finding.
    places: frozenset[str] = frozenset()
    # The bot closed the request, so nobody refused it.
    obsolete: bool = False
    version: int = VERSION
    # A digest of the title that the bot gave. Without one, the title began "Fix Terraform drift".
    title: str = ""
    # Digests of the plans and checks that the body reports.
    shows: frozenset[str] = frozenset()

    def __str__(self) -> str:
        fields = {
            "fix": self.fix,
            "text": self.text,
            "inputs": ",".join(sorted(self.coverage.inputs)),
            "limits": ",".join(sorted(self.coverage.limits)),
            "places": ",".join(sorted(self.places)) if len(self.places) <= _MOST_PLACES else "",
            "title": self.title,
            "shows": ",".join(sorted(self.shows)[:_MOST_PLACES]),
            "closed": "obsolete" if self.obsolete else "",
        }
        return f"<!-- tfmend:v{VERSION} {_pairs(fields)} -->"

    def refuses(self, proposed: "Marker") -> bool:
        """Closing this request was a "no" to all that is proposed now."""
        if self.version != VERSION:
            return True
        return not self.obsolete and (proposed.fix == self.fix or proposed.places <= self.places)


def read_marker(body: str) -> Marker | None:
    match = _MARKER.match(body)
    if match is None:
        return None
    if int(match["version"]) != VERSION:
        return Marker(version=int(match["version"]))
    fields = _fields(match)
    if "fix" not in fields:
        return None
    return Marker(
        fix=fields["fix"],
        text=fields.get("text", ""),
        coverage=_coverage(fields),
        places=_listed(fields, "places"),
        obsolete=fields.get("closed") == "obsolete",
        title=fields.get("title", ""),
        shows=_listed(fields, "shows"),
    )


def without_marker(body: str) -> str:
    match = _MARKER.match(body)
    return body[match.end() if match else 0 :].lstrip()


@dataclass(frozen=True, slots=True)
class IssueMarker:
    """The first line of the dashboard."""

    # Digests of the base branch's name, and of what the issue says, without line numbers.
    base: str = ""
    text: str = ""
    coverage: ScanCoverage = ScanCoverage()
    version: int = VERSION

    def __str__(self) -> str:
        inputs, limits = (",".join(sorted(each)) for each in (self.coverage.inputs, self.coverage.limits))
        fields = {"base": self.base, "text": self.text, "inputs": inputs, "limits": limits}
        return f"<!-- tfmend:issue-v{VERSION} {_pairs(fields)} -->"


def read_issue_marker(line: str) -> IssueMarker | None:
    match = _ISSUE_MARKER.match(line)
    if match is None:
        return None
    fields = _fields(match)
    return IssueMarker(
        fields.get("base", ""), fields.get("text", ""), _coverage(fields), int(match["version"])
    )


def _pairs(fields: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in fields.items() if value)


def _fields(match: re.Match[str]) -> dict[str, str]:
    return dict(re.findall(r" ([a-z]+)=([a-z0-9,]+)", match["fields"]))


def _listed(fields: dict[str, str], name: str) -> frozenset[str]:
    return frozenset(filter(None, fields.get(name, "").split(",")))


def _coverage(fields: dict[str, str]) -> ScanCoverage:
    return ScanCoverage(_listed(fields, "inputs"), _listed(fields, "limits"))
