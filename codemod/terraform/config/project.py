"""Which folders are modules, who calls whom, and how each root is run. Plain data, with absolute paths."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True, slots=True)
class RootConfig:
    """One way to run a root: the files that give its variables their values."""

    root: Path
    # Weakest first. The files that load by themselves are included.
    var_files: tuple[Path, ...] = ()
    # The terragrunt.hcl of the unit, then those that it includes: strongest first. Weaker than any var-file.
    terragrunt: tuple[Path, ...] = ()
    # The unit may get inputs from a file that could not be followed.
    unseen_inputs: bool = False
    # For a call that is not followed: the only inputs that it passes, if those are known, and why it is not.
    may_set: frozenset[str] | None = None
    doubt: str = ""
    # Outsiders may pass any input.
    library: bool = False
    # Tells this run from the root's others in a message, such as "prod.tfvars". Empty for the plain run.
    label: str = ""
    # The folder of the Terragrunt unit. Its lock file is the one in force.
    unit: Path | None = None
    # False for a run that is not to be judged, as when --var-file leaves it out. It still uses the code.
    selected: bool = True

    def __hash__(self) -> int:
        # Runs are keys on hot paths, and each Path is slow to hash.
        return hash((self.root, self.label or self.var_files))

    def hides(self, variable: str) -> bool:
        """Whether something that is not followed may set a variable."""
        return self.unseen_inputs and (self.may_set is None or variable in self.may_set)

    def without(self, var_file: Path) -> "RootConfig":
        """The run whose values show through where this var-file is silent."""
        return replace(self, var_files=tuple(path for path in self.var_files if path != var_file), label="")


@dataclass(frozen=True, slots=True)
class Project:
    """Modules that call one another or share a var-file. Nothing outside it can affect its findings."""

    # The files that each module loads, overrides last.
    modules: Mapping[Path, tuple[Path, ...]]
    configs: tuple[RootConfig, ...]
    # The files whose findings are reported: under PATH, neither excluded nor ignored by git.
    in_scope: frozenset[Path] = frozenset()
    # The files that a fix may write: those in scope, and the neighbours of a file that was given as PATH.
    editable: frozenset[Path] = frozenset()
    # The folders of the local modules that each module calls, or may call if it does not parse.
    calls: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # A file is listed by the name that decides how it loads. If that is a symlink, this is its real path.
    links: Mapping[Path, Path] = field(default_factory=dict)
    # For a module: the `*.tftest.hcl` and `*.tofutest.hcl` files that run it.
    tests: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # For a root: the outputs that another root or unit may read, each with a reader's "file:line".
    # Under "*" stands a reader of them all.
    output_readers: Mapping[Path, Mapping[str, str]] = field(default_factory=dict)
    # For a module: a run with unknown inputs for each call that may lead to it, but is not followed.
    unseen_configs: Mapping[Path, tuple[RootConfig, ...]] = field(default_factory=dict)
    # The computed sources that the files decide, by the calling module and the name of the call.
    sources: Mapping[tuple[Path, str], str] = field(default_factory=dict)
    # For a module: what var-files and units nearby set. A new variable of such a name might get a value.
    names_set_elsewhere: Mapping[Path, frozenset[str]] = field(default_factory=dict)
    # The var-files that a unit which is not followed is run with too, each with that unit's file.
    lent_var_files: Mapping[Path, str] = field(default_factory=dict)
    # The bytes in the modules' files.
    size: int = 0
    # Those of the survey's keywords that the modules' files hold, in any case.
    keywords: frozenset[str] = frozenset()

    def files(self) -> Iterator[Path]:
        """All that it loads. A file may come more than once."""
        for files in (*self.modules.values(), *self.tests.values()):
            yield from files
        for config in self.configs:
            yield from (*config.var_files, *config.terragrunt)
