"""The command `fix`, and its questions under --interactive."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from codemod.cli.inputs import STDIN, split_plan_argument
from codemod.cli.options import RuleOptions, TerraformOptions
from codemod.cli.output import view_for, write_stderr
from codemod.cli.presenter import Presenter
from codemod.cli.scope import ScopedCommand
from codemod.engine import FileChange, ReportedFinding, write
from codemod.errors import UsageError
from codemod.report import Ansi, render_finding, render_patch, show_patch

_QUESTION = "Apply this fix? [y]es, [n]o, [a]ll the rest, [q]uit: "
_ANSWERS = ("yes", "no", "all", "quit")


@dataclass(kw_only=True, eq=False, repr=False)
class FixCommand(TerraformOptions, ScopedCommand, RuleOptions):
    """Write the fixes."""

    interactive: Annotated[
        bool, Option("--interactive", "-i", help="Show each fix, and ask before applying it.")
    ] = False

    def run(self) -> int:
        if self.interactive and any(split_plan_argument(plan)[1] == STDIN for plan in self.plans or ()):
            raise UsageError("--interactive reads its answers from stdin, so the plan must be in a file.")
        verifying = self.verify_options()
        presenter = Presenter(self, ["fix"])
        inputs = self.inputs()
        ask = Prompter() if self.interactive else None
        if verifying:
            from codemod.cli.verifying import run_verified

            outcome = run_verified(inputs, verifying, ask)
        else:
            outcome = inputs.run(ask)
        return presenter.findings(write(outcome), inputs.settings, written=True)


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
