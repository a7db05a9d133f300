"""The user's side of a Terragrunt unit whose module is remote."""

from codemod.syntax import Document
from codemod.terraform.config.coverage import UNIT
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module, Report


class UnitBlock(Declaration):
    """Answers for all that the unit runs, as a call does for an installed module."""

    @property
    def address(self) -> str:
        return UNIT


def unit_block(document: Document, report: Report) -> UnitBlock:
    """The `terraform` block, or else an `include`, through which the unit gets its source."""
    entries = sorted(
        (entry for entry in document.outline if entry.is_block and entry.type in ("terraform", "include")),
        key=lambda entry: entry.type == "include",
    )
    return UnitBlock(Module(document.path.parent, [document], report), document, entries[0])
