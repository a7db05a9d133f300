"""Which release of a provider a plan was made with."""

from codemod.engine.plans.evidence import Evidence
from codemod.terraform import Workspace


def narrow_releases(workspace: Workspace, evidence: Evidence) -> None:
    """Tell the workspace what the plans show of the providers of their runs."""
