"""How many of the module calls under PATH were read, as plain data."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# The address of a Terragrunt unit.
UNIT = "unit"


class UnseenModule(NamedTuple):
    """A `module` block or a unit whose code was not read, or not all of it, in at least one root."""

    path: Path
    line: int
    address: str
    # Without its credentials. Empty if it is computed.
    source: str
    reason: str
    # Installing or fetching the modules may help.
    is_remote: bool = True

    @property
    def is_unit(self) -> bool:
        return self.address == UNIT


class Coverage(NamedTuple):
    module_calls: int = 0
    unseen: tuple[UnseenModule, ...] = ()
    # Whether --fetch-modules was given, and whether a download failed, so that another run may see more.
    is_fetched: bool = False
    has_failed_downloads: bool = False
    # With --strict, an unseen call fails the run.
    is_required: bool = False

    @property
    def read(self) -> int:
        return self.module_calls - len(self.unseen)

    def less(self, unseen: Iterable[UnseenModule]) -> "Coverage":
        """With more calls that turned out not to be read."""
        merged = {(each.path, each.address): each for each in (*unseen, *self.unseen)}
        return self._replace(unseen=tuple(sorted(merged.values())))
