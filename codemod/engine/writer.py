"""Puts an outcome on disk."""

from dataclasses import replace

from codemod.edit.errors import WriteError
from codemod.edit.writer import write_files
from codemod.engine.results import ChangeGroup, FindingKey, Outcome, ReportedError, ReportedFinding


def write(outcome: Outcome) -> Outcome:
    """Write each group of files whole or not at all. Returns the outcome as it now stands.

    A group that fails becomes an error, and its fixes are no longer `applied`. The others are still written.
    """
    written: list[ChangeGroup] = []
    errors: list[ReportedError] = []
    failed: set[FindingKey] = set()
    for group in outcome.groups:
        try:
            write_files((change.path, change.before, change.after) for change in group.changes)
        except WriteError as error:
            others = " The files that share a fix with it were left as they were." * (len(group.changes) > 1)
            errors.append(ReportedError(f"Cannot write: {error.cause}.{others}", error.path))
            failed.update(group.keys)
        else:
            written.append(group)
    return replace(
        outcome,
        findings=tuple(_unapplied(each) if each.key in failed else each for each in outcome.findings),
        errors=(*outcome.errors, *errors),
        groups=tuple(written),
    )


def _unapplied(finding: ReportedFinding) -> ReportedFinding:
    return replace(finding, fix=finding.fix and replace(finding.fix, applied=False))
