"""Branch names and markers. They are stored on forges, so every later release must still read version 1."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

BRANCH_PREFIX = "tfmend/"
VERSION = 1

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
class Coverage:
    """What a scan could see, or what it must see to update or close a request. All are digests."""

    # Rules, plans and flags that let findings appear.
    inputs: frozenset[str] = frozenset()
    # Exclusions that hide findings.
    limits: frozenset[str] = frozenset()

    def covers(self, other: "Coverage") -> bool:
        return self.inputs >= other.inputs and self.limits <= other.limits


@dataclass(frozen=True, slots=True)
class Marker:
    """The first line of a request's body."""

    # A digest of the changed lines.
    fix: str = ""
    # A digest of what the body says, without line numbers.
    text: str = ""
    coverage: Coverage = Coverage()
    # A digest of each finding.
    places: frozenset[str] = frozenset()
    # The bot closed the request, so nobody refused it.
    obsolete: bool = False
    version: int = VERSION

    def __str__(self) -> str:
        fields = {
            "fix": self.fix,
            "text": self.text,
            "inputs": ",".join(sorted(self.coverage.inputs)),
            "limits": ",".join(sorted(self.coverage.limits)),
            "places": ",".join(sorted(self.places)) if len(self.places) <= _MOST_PLACES else "",
            "closed": "obsolete" if self.obsolete else "",
        }
        pairs = " ".join(f"{name}={value}" for name, value in fields.items() if value)
        return f"<!-- tfmend:v{VERSION} {pairs} -->"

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
    fields = dict(re.findall(r" ([a-z]+)=([a-z0-9,]+)", match["fields"]))
    if "fix" not in fields:
        return None

    def listed(name: str) -> frozenset[str]:
        return frozenset(filter(None, fields.get(name, "").split(",")))

    return Marker(
        fix=fields["fix"],
        text=fields.get("text", ""),
        coverage=Coverage(listed("inputs"), listed("limits")),
        places=listed("places"),
        obsolete=fields.get("closed") == "obsolete",
    )


def without_marker(body: str) -> str:
    match = _MARKER.match(body)
    return body[match.end() if match else 0 :].lstrip()
