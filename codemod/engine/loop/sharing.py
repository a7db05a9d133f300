"""Files that symlinks put in several modules. An edit of one is an edit of them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from codemod.edit import Replacement
from codemod.engine.loop.candidates import Candidate
from codemod.engine.loop.job import Job
from codemod.engine.loop.sources import Disk
from codemod.rules.finding import Safety

_Wishes = dict[tuple[Path, Replacement], list[Candidate]]


def settle_shared(candidates: Sequence[Candidate], disk: Disk, job: Job) -> list[Candidate]:
    """Withhold each fix that some user of a shared file does not want, and report a shared finding once."""
    if not disk.project.links:
        return list(candidates)
    while _settle_one_round(candidates, disk, job):
        pass
    kept: dict[object, Candidate] = {}
    for candidate in candidates:
        edits = frozenset((disk.real(path), part) for path, part in _parts(candidate))
        first = kept.setdefault((candidate.identity, edits), candidate)
        if first is not candidate:
            first.also_in.append(candidate.finding.block.module.folder)
    return list(kept.values())


def _settle_one_round(candidates: Sequence[Candidate], disk: Disk, job: Job) -> bool:
    wishes: _Wishes = {}
    for candidate in candidates:
        for path, part in _parts(candidate):
            for name in set(disk.names(path)).intersection(candidate.paths):
                wishes.setdefault((name, part), []).append(candidate)
    changed = [candidate for candidate in candidates if _settle(candidate, wishes, disk, job)]
    return bool(changed)


def _settle(candidate: Candidate, wishes: _Wishes, disk: Disk, job: Job) -> bool:
    """Whether the candidate changed."""
    for path, part in _parts(candidate):
        for name in disk.names(path):
            twins = wishes.get((name, part))
            if twins is None:
                candidate.withhold(
                    f"{job.name(path)} is the same file as {job.name(name)}, which does not need the edit"
                )
                return True
            if candidate.fix and _is_safe(candidate) and not any(map(_is_safe, twins)):
                effect = f"{candidate.fix.effect} It also changes {job.name(name)}, where it is unsafe."
                fix = replace(candidate.fix, safety=Safety.UNSAFE, effect=effect)
                candidate.finding = replace(candidate.finding, fix=fix)
                return True
    return False


def _is_safe(candidate: Candidate) -> bool:
    return candidate.fix is not None and candidate.fix.safety is Safety.SAFE


def _parts(candidate: Candidate) -> Iterator[tuple[Path, Replacement]]:
    return ((path, part) for path, parts in candidate.preview.items() for part in parts)
