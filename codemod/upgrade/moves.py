"""A project's upgrade as plain data: the sets of roots that move together, each with its checklist."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from codemod.engine import FileChange, Outcome, ReportedFinding
from codemod.engine.check_project import Describer, file_changes, read_errors
from codemod.engine.job import Job
from codemod.engine.results import ChangeGroup, Move, Progress, Stage, Todo, TodoKind
from codemod.iteration import grouped
from codemod.rules.upgrades import Need
from codemod.terraform import Versions
from codemod.terraform.config.paths import LOCK_FILE
from codemod.upgrade.attempt import ItemRecord
from codemod.upgrade.hops import Journey
from codemod.upgrade.roots import Basis, Root


def outcome_of(job: Job, journey: Journey, command: str) -> Outcome:
    describer = Describer(journey.first)
    changes = file_changes(journey.last.sources)
    moves, groups = [], []
    for roots, records in _sets(journey):
        findings = {record: describer.finding(record.candidate, applied=record.is_made) for record in records}
        own = tuple(changes[path] for path in _write_order(journey, records) if path in changes)
        if own:
            groups.append(ChangeGroup(own, tuple(each.key for each in findings.values() if each.applied)))
        moves.append(_move(job, journey, roots, findings, own, command))
    errors, notes = read_errors(job, journey.first, journey.last)
    return Outcome(
        findings=tuple(finding for move in moves for finding in move.findings),
        errors=tuple(errors),
        groups=tuple(groups),
        notes=(*journey.first.policy.notes(), *notes),
        plan_roots=journey.first.evidence.roots(),
        moves=tuple(moves),
    )


def _sets(journey: Journey) -> Iterator[tuple[list[Root], list[ItemRecord]]]:
    """Roots are joined by code that is edited or blocks them, and by one's waiting for another."""
    roots = [root for root in journey.roots if root.is_wanted]
    due = (root for root in roots if root.stage is not Stage.CURRENT)
    loading = grouped((place, root) for root in due for place in root.places)
    sets = {root: [root] for root in roots}

    def join(members: Sequence[Root]) -> None:
        for other in members[1:]:
            large, small = sorted((sets[members[0]], sets[other]), key=len, reverse=True)
            if large is not small:
                large += small
                sets.update(dict.fromkeys(small, large))

    for places in {each.places for each in journey.records if each.is_made or each.holds_back}:
        join([root for place in places for root in loading[place]])
    for pair in journey.ties:
        join([root for root in pair if root.is_wanted])
    records: dict[int, list[ItemRecord]] = defaultdict(list)
    for record in journey.records:
        for identity in {id(sets[root]) for place in record.places for root in loading[place]}:
            records[identity].append(record)
    for identity, members in {id(members): members for members in sets.values()}.items():
        yield sorted(members, key=lambda root: root.path.parts), records[identity]


def _write_order(journey: Journey, records: Sequence[ItemRecord]) -> list[Path]:
    """The constraints are raised last, so that after a kill the next run still finds the old major."""
    real = journey.first.sources.disk.real
    paths = [real(path) for each in records if each.is_made for path in reversed(each.candidate.paths)]
    return list(reversed(dict.fromkeys(reversed(paths))))


def _move(
    job: Job,
    journey: Journey,
    roots: Sequence[Root],
    findings: dict[ItemRecord, ReportedFinding],
    changes: tuple[FileChange, ...],
    command: str,
) -> Move:
    hop = journey.hops[-1]
    todos = [Todo(TodoKind.BLOCKER, text, root.path) for root in roots for text in journey.obstacles[root]]
    for record, finding in findings.items():
        if kind := _kind(record):
            todos.append(Todo(kind, finding.message, finding.path, finding.line, finding.address))
    todos += (todo for root in roots for todo in _of_root(job, journey, root))
    todos += _offers(roots, findings, command)
    order = list(TodoKind)
    todos.sort(key=lambda todo: (order.index(todo.kind), todo.path.parts, todo.line or 0))
    return Move(
        provider=hop.provider,
        target=hop.major,
        progress=tuple(Progress(root.path, root.start, root.major, root.stage) for root in roots),
        changes=tuple(sorted(changes, key=lambda change: change.path.parts)),
        findings=tuple(_finding(each, finding) for each, finding in findings.items() if _is_finding(each)),
        checklist=tuple(dict.fromkeys(todos)),
    )


def _offers(roots: Sequence[Root], records: Iterable[ItemRecord], command: str) -> Iterator[Todo]:
    offered = {
        each.folder for each in records if each.item.is_offered and each.candidate.fix and not each.is_made
    }
    text = f"To write the new types and leave the version for step 2, run `{command} --change-types`."
    return (Todo(TodoKind.NEXT, text, root.path) for root in roots if not offered.isdisjoint(root.folders))


def _is_finding(record: ItemRecord) -> bool:
    return record.is_made or record.holds_back


def _finding(record: ItemRecord, finding: ReportedFinding) -> ReportedFinding:
    """Only a blocker's edit is left for --unsafe-fixes."""
    return finding if record.is_made or record.need is Need.BLOCKER else finding._replace(fix=None)


def _kind(record: ItemRecord) -> TodoKind | None:
    if record.need is Need.BLOCKER:
        return TodoKind.REVIEW if record.is_made else TodoKind.BLOCKER
    return {Need.APPLY_FIRST: TodoKind.APPLY_FIRST, Need.NOTE: TodoKind.REVIEW}.get(record.need)


def _of_root(job: Job, journey: Journey, root: Root) -> Iterator[Todo]:
    provider = journey.hops[-1].provider
    option = f"--{provider}-version"
    if root.basis is Basis.SPANNED and root.stage is Stage.CURRENT:
        text = (
            f"Its constraints admit {provider} {root.start} as well as older releases, and `init` picks the "
            f"newest, so it was left alone. If it was last applied with an older one, pass {option}."
        )
        yield Todo(TodoKind.REVIEW, text, root.path)
    if root.basis is Basis.ASSUMED and root.stage is not Stage.CURRENT:
        text = (
            f"No constraint or lock file tells its release, so it is taken to be on {provider} {root.start}. "
            f"If it was last applied with another major, name that with {option} and start again."
        )
        yield Todo(TodoKind.REVIEW, text, root.path)
    if root.major == root.start or root.scope.config.library:
        return
    workspace = journey.last.workspace
    after = workspace.requirements.admitted(workspace.root_scope(root.scope.config), provider)
    if after.newest == Versions().newest and root.major < journey.hops[-1].major + _later_hops(job, journey):
        text = (
            f"No constraint keeps `init -upgrade` from going past {provider} {root.major}. "
            f'Add one, such as "~> {root.major}.0".'
        )
        yield Todo(TodoKind.REVIEW, text, root.path)
    program = "terragrunt" if root.scope.config.unit else "terraform"
    lock = f", commit {LOCK_FILE}" if os.path.isfile(root.path / LOCK_FILE) else ""  # noqa: PTH113
    text = f"Run `{program} init -upgrade`{lock}, and read the plan before you apply it."
    yield Todo(TodoKind.NEXT, text, root.path)


def _later_hops(job: Job, journey: Journey) -> int:
    goal = journey.hops[-1]
    known = (hop for load in job.registry.upgrades for hop in load())
    return sum(hop.provider == goal.provider and hop.major > goal.major for hop in known)
