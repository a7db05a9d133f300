"""Which folders are modules, who calls whom, and each root's configurations. Paths are absolute."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from codemod.iteration import reachable
from codemod.terraform.config.installed import Installs, UnitSource


class StateRead(NamedTuple):
    # The key of the state, with ANY_TEXT for what is not known.
    state: str
    # Of the reader, and its "file:line".
    folder: Path
    place: str


@dataclass(frozen=True, slots=True)
class RootConfig:
    """A root configuration: a root module, with the files that give its variables their values."""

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
    # Its inputs are set by callers that are out of sight.
    library: bool = False
    # Tells it from the root's others in a message, such as "prod.tfvars". Empty for the plain one.
    label: str = ""
    # The folder of the Terragrunt unit. Its lock file is the one in force.
    unit: Path | None = None
    # False if it is not to be checked, as when --var-file leaves it out. It still uses the code.
    selected: bool = True
    # For a component of a Terraform stack: the stack's files, its name, and that of a deployment.
    stack: tuple[Path, ...] = ()
    component: str = ""
    deployment: str = ""
    # For a unit whose source is remote. `root` is then the unit's folder, which has no code of its own.
    remote: UnitSource | None = None
    # The variables to which `-var` or the like gives another value than the files do.
    set_outside: frozenset[str] = frozenset()

    def __hash__(self) -> int:
        # These are keys on hot paths, and each Path is slow to hash.
        return hash((self.root, self.label or self.var_files))

    @property
    def home(self) -> Path:
        """The folder in which `init` runs."""
        return self.unit or self.root

    @property
    def input_files(self) -> tuple[Path, ...]:
        """All that give the root's variables their values."""
        return (*self.var_files, *self.terragrunt, *self.stack)

    def hides(self, variable: str) -> bool:
        """Whether something that is not followed may set a variable."""
        return self.unseen_inputs and (self.may_set is None or variable in self.may_set)

    def without(self, var_file: Path) -> "RootConfig":
        """The configuration whose values show through where this var-file is silent."""
        return replace(self, var_files=tuple(path for path in self.var_files if path != var_file), label="")


@dataclass(frozen=True, repr=False, slots=True)
class Project:
    """Modules that call one another or share a var-file. What lies outside can only hold a fix back."""

    # The files that each module loads, overrides last.
    modules: Mapping[Path, tuple[Path, ...]]
    configs: tuple[RootConfig, ...]
    # The files whose findings are reported: under PATH, neither excluded nor ignored by git.
    in_scope: frozenset[Path] = frozenset()
    # The files that a fix may write: those in scope, and the neighbours of a file that was given as PATH.
    editable: frozenset[Path] = frozenset()
    # The folders of the local modules that each module calls, or may call if it does not parse.
    calls: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # The folders that a module calls, and that hold no module.
    missing_calls: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # A file is listed by the name that decides how it loads. If that is a symlink, this is its real path.
    links: Mapping[Path, Path] = field(default_factory=dict)
    # For a module: the `*.tftest.hcl` and `*.tofutest.hcl` files that run it.
    tests: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # For a root: the outputs that another root or unit may read, each with a reader's "file:line".
    # Under "*" stands a reader of them all.
    output_readers: Mapping[Path, Mapping[str, str]] = field(default_factory=dict)
    # For a root whose code names its state: the reads of any state, by output. `init` may change its key.
    state_reads: Mapping[Path, Mapping[str, Sequence[StateRead]]] = field(default_factory=dict)
    # For a unit's folder: the inputs that another unit may read through a `dependency`, as with outputs.
    input_readers: Mapping[Path, Mapping[str, str]] = field(default_factory=dict)
    # For a module: a configuration with unknown inputs for each unfollowed call that may lead to it.
    unseen_configs: Mapping[Path, tuple[RootConfig, ...]] = field(default_factory=dict)
    # The computed sources that the files decide, by the calling module and the name of the call.
    sources: Mapping[tuple[Path, str], str] = field(default_factory=dict)
    # For a module: what var-files and units nearby set. A new variable of such a name might get a value.
    names_set_elsewhere: Mapping[Path, frozenset[str]] = field(default_factory=dict)
    # The var-files and includes that a unit which is not followed uses too, each with that unit's file.
    lent_var_files: Mapping[Path, str] = field(default_factory=dict)
    # The installed copies for the calls of modules that are not local, by the calling module and the name.
    installed: Mapping[tuple[Path, str], Installs] = field(default_factory=dict)
    # The YAML and JSON files that it may decode, by their real paths, each with the modules that may read it.
    data_files: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)
    # Those of them that it also loads as code or as var-files.
    shared_data: frozenset[Path] = frozenset()
    # The data files and units that code which is not followed may read too, each with that code's file.
    unseen_data_readers: Mapping[Path, str] = field(default_factory=dict)
    # For a module or a unit's file: the paths that it reads, with ANY_TEXT for what is not known.
    read_patterns: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)
    # The git submodules that hold some of its files, unless PATH names them.
    submodules: tuple[Path, ...] = ()
    # The repository, outside which no data file is read.
    top: Path | None = None
    # For a repository that is not trusted: nothing at all is read outside this folder.
    boundary: Path | None = None
    # The bytes in the modules' files.
    size: int = 0
    # Those of the rules' keywords that the modules' files hold, installed ones too, in any case.
    keywords: frozenset[str] = frozenset()

    def is_data(self, path: Path) -> bool:
        """Whether a file is read as data, and is not HCL or a var-file as well."""
        return bool(self.data_files) and path in self.data_files and path not in self.shared_data

    def called_from(self, start: Path) -> list[Path]:
        """A module and the local ones that it calls, however indirectly."""
        return reachable(start, lambda folder: self.calls.get(folder, ()))

    def files(self) -> Iterator[Path]:
        """All that it loads. A file may come more than once."""
        for files in (*self.modules.values(), *self.tests.values()):
            yield from files
        for config in self.configs:
            yield from config.input_files


def with_new_file(project: Project, path: Path) -> Project:
    """The file goes first: before any override, and weaker than any var-file. All else keeps its order."""
    folder = path.parent
    if path.suffix in (".tf", ".tofu") and folder in project.modules:
        return replace(project, modules={**project.modules, folder: (path, *project.modules[folder])})
    name = path.name.removesuffix(".json")
    if name == "terraform.tfvars" or name.endswith(".auto.tfvars"):
        configs = (
            replace(config, var_files=(path, *config.var_files)) if config.root == folder else config
            for config in project.configs
        )
        return replace(project, configs=tuple(configs))
    return project
