"""What the reports for CI systems share."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from codemod.engine import ReportedError, ReportedFinding
from codemod.report.display import View
from codemod.report.text import fix_label

_CHECKOUT_VARIABLES = ("CI_PROJECT_DIR", "GITHUB_WORKSPACE", "BUILD_SOURCESDIRECTORY")


def from_repository(view: View) -> View:
    """Forges read paths from the repository's root, wherever the job ran."""
    folders = (view.base, *view.base.parents)
    checkouts = [Path(os.environ[name]).resolve() for name in _CHECKOUT_VARIABLES if os.environ.get(name)]
    roots = [folder for folder in folders if os.path.lexists(folder / ".git")]
    roots += [folder for folder in folders if folder in checkouts]
    return replace(view, base=roots[0]) if roots else view


def describe(finding: ReportedFinding, view: View) -> list[str]:
    """The lines of an annotation."""
    lines = [f"{finding.address}: {finding.message}"]
    if finding.chain:
        steps = (s.label + (f" ({view.place(s.path, s.line)})" if s.path else "") for s in finding.chain)
        lines.append(f"Chain: {' -> '.join(steps)}.")
    if fix := finding.fix:
        paths = ", ".join(map(view.path, fix.paths))
        lines.append(f"{fix_label(fix, view)} in {paths}. {fix.effect}")
    return lines


def fails_run(finding: ReportedFinding, view: View) -> bool:
    return finding.applied and not view.written


def fingerprints(items: Iterable[ReportedFinding | ReportedError], view: View) -> Iterator[str]:
    """One for each item, all different, and the same when lines move."""
    seen: Counter[str] = Counter()
    for item in items:
        what = (
            [item.rule, item.address, item.subject] if isinstance(item, ReportedFinding) else [item.message]
        )
        identity = json.dumps([item.path and view.path(item.path), *what])
        seen[identity] += 1
        yield hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]
