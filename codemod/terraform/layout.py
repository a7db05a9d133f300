"""Which folders are modules, who calls whom, and how each root is run. Plain data, with absolute paths."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Run:
    """One way to run a root: the files that give its variables their values."""

    root: Path
    # Weakest first. The files that load by themselves are included.
    var_files: tuple[Path, ...] = ()
    # The terragrunt.hcl of the unit, then those that it includes. Weaker than any var-file.
    terragrunt: tuple[Path, ...] = ()
    # The unit may get inputs from a file that could not be followed.
    unseen_inputs: bool = False
    # Outsiders may pass any input.
    library: bool = False
    # Tells this run from the root's others in a message, such as "prod.tfvars". Empty for the plain run.
    label: str = ""


@dataclass(frozen=True, slots=True)
class Project:
    """Modules that call one another or share a var-file. Nothing outside it can affect its findings."""

    # The files that each module loads, overrides last.
    modules: Mapping[Path, tuple[Path, ...]]
    runs: tuple[Run, ...]
