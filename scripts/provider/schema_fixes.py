"""The changes of a schema between two releases that end an unwanted diff or replacement."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from codemod.terraform.config.versions import Version
from scripts.provider.changelog import Bug
from scripts.provider.snapshots import ALWAYS, Snapshot, Snapshots

Member = dict[str, Any]
_SUPPRESSED = {"case": "CaseDifference|location|EqualFold", "order": "Order", "json": "Json|JSON"}


def schema_bugs(snapshots: Snapshots, sampled: Sequence[Version]) -> Iterator[Bug]:
    """Only where two sampled releases differ are those between them read, and only the services concerned."""
    first_seen: dict[tuple[str, str], Version] = {}
    old = snapshots.of(sampled[0])
    for earlier, later in pairwise(sampled):
        for type_, shape in old.items():
            for path in shape["members"]:
                first_seen.setdefault((type_, path), (0, 0, 0) if earlier == sampled[0] else earlier)
        new = snapshots.of(later)
        watched = {type_ for type_, *_ in changes(old, new)} | set(_with_a_cure_from_birth(old, new))
        services = {side[t]["source"].partition("/")[0] for side in (old, new) for t in watched & side.keys()}
        before = old
        for version in (each for each in snapshots.tags if earlier < each <= later and watched):
            read = new if version == later else snapshots.of(version, services)
            after = {type_: read[type_] for type_ in watched & read.keys()}
            for type_, path, sort in changes(before, after):
                # The argument may have come in any release after the sample before.
                seen = first_seen.get((type_, path), later)
                since = max((each for each in sampled if each < seen), default=seen)
                yield Bug(type_, path, sort, since, version, after[type_]["source"])
            before = before | after
        old = new


def _with_a_cure_from_birth(old: Snapshot, new: Snapshot) -> Iterator[str]:
    """A new argument's bug is often fixed in the next release, so that neither sample shows it."""
    for type_, shape in new.items():
        born = shape["members"].keys() - (old[type_]["members"] if type_ in old else ())
        members = (shape["members"][path] for path in born)
        if any(each.keys() >= {"Optional", "Computed"} or "DiffSuppressFunc" in each for each in members):
            yield type_


def changes(old: Snapshot, new: Snapshot) -> Iterator[tuple[str, str, str]]:
    for type_ in sorted(old.keys() & new.keys()):
        before, after = old[type_]["members"], new[type_]["members"]
        for path in sorted(before.keys() & after.keys()) if before != after and new[type_]["source"] else ():
            if all(side[path].keys() & {"Optional", "Required"} for side in (before, after)):
                yield from ((type_, path, sort) for sort in _sorts(before[path], after[path]))


def _sorts(old: Member, new: Member) -> Iterator[str]:
    if "Optional" in old and "Computed" not in old and "Computed" in new:
        yield "unset"
    if (old["Type"], new["Type"]) == ("TypeList", "TypeSet"):
        yield "order"
    if "DiffSuppressFunc" not in old and (code := new.get("DiffSuppressFunc")):
        yield next((sort for sort, sign in _SUPPRESSED.items() if re.search(sign, code)), "diff")
    if old.get("Replaces") == ALWAYS and "Replaces" not in new:
        yield "replaces"
