"""`fix --interactive`: shows each fix and asks."""

import sys
from collections.abc import Sequence

from codemod.cli.streams import view_for, write_stderr
from codemod.engine import FileChange, ReportedFinding
from codemod.report import Ansi, render_finding, render_patch, show_patch

_QUESTION = "Apply this fix? [y]es, [n]o, [a]ll the rest, [q]uit: "
_ANSWERS = ("yes", "no", "all", "quit")


class Prompter:
    """Quitting declines the rest, and keeps what was accepted. So does the end of the input."""

    def __init__(self) -> None:
        self._standing_answer: bool | None = None

    def __call__(self, finding: ReportedFinding, changes: Sequence[FileChange]) -> bool:
        if self._standing_answer is not None:
            return self._standing_answer
        view = view_for(sys.stderr)
        patch = show_patch(render_patch(changes, view.base), view)
        write_stderr(f"{view.paint(finding.rule, Ansi.BOLD)}\n{render_finding(finding, view)}\n{patch}\n")
        answer = _ask()
        write_stderr("\n")
        accepted = answer in ("yes", "all")
        if answer in ("all", "quit"):
            self._standing_answer = accepted
        return accepted


def _ask() -> str:
    while True:
        write_stderr(_QUESTION)
        line = sys.stdin.buffer.readline() if sys.stdin else b""
        if not line:
            return "quit"
        reply = line.decode("utf-8-sig", "replace").strip().lower()
        for answer in _ANSWERS:
            if reply in (answer, answer[0]):
                return answer
