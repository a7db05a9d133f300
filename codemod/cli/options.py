"""The options that commands share, in groups.

A command is a dataclass that inherits the groups that it takes, and typer makes an option of each field.
So an option is declared once: as a field of its group, or of its command. `--help` lists the fields of the
last base class first.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from codemod.engine import ALL, Overrides, Registry, available, is_folder, load_settings
from codemod.engine.paths import refuse_input_names
from codemod.engine.settings import Fetching
from codemod.errors import UsageError
from codemod.report import FORMATS

if TYPE_CHECKING:
    from codemod.verify import VerifyOptions


def known_rules(config: Path | None) -> Registry:
    """The installed rules, and the custom rules that hold in the current folder. Raises UsageError."""
    return available(load_settings([Path()], Overrides(config=config)))


def complete_rule(context: Context) -> list[str]:
    config = context.params.get("config")
    try:
        return [*known_rules(Path(config) if config else None).transforms]
    except UsageError:  # The command will say what is wrong with the settings.
        return []


def _complete_rules(context: Context, incomplete: str) -> list[str]:
    """The last name of a list with commas."""
    earlier, comma, _ = incomplete.rpartition(",")
    return [f"{earlier}{comma}{name}" for name in complete_rule(context) if name not in earlier.split(",")]


def _complete_selection(context: Context, incomplete: str) -> list[str]:
    return [ALL, *_complete_rules(context, incomplete)]


def format_option(formats: Collection[str]) -> object:
    return Option(
        "--output-format", metavar="FORMAT", help=f"{', '.join(formats)}.", autocompletion=lambda: [*formats]
    )


Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="The settings, in place of the nearest tfmend.toml.")
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        "-j",
        metavar="N",
        min=1,
        help="How many processes to use. The default is one for each core.",
    ),
]
Write = Annotated[bool, Option("--write", help="Write the changes, in place of printing the patch.")]
OutputFile = Annotated[
    Path | None, Option("--output-file", metavar="FILE", help="Write the results here, not to stdout.")
]


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class Command(ABC):
    context: Context

    @abstractmethod
    def run(self) -> int:
        """Returns the exit code. Raises UsageError."""


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class ProgramOptions:
    """Downloading modules, and the program that does it."""

    fetch_modules: Annotated[
        bool,
        Option(
            "--fetch-modules",
            help="Have terraform or tofu download the modules that are not installed, into tfmend's cache.",
        ),
    ] = False
    terraform: Annotated[
        Path | None,
        Option(
            "--terraform",
            metavar="PATH",
            help="The program for --fetch-modules and --verify. The default is terraform or tofu.",
        ),
    ] = None


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class InputOptions(ProgramOptions):
    """What the engine reads besides the code, and how far it may go."""

    config: Config = None
    plans: Annotated[
        list[str] | None,
        Option(
            "--plan",
            metavar="[ROOT=]FILE",
            help="A plan, as JSON or text, for evidence; - is stdin. Repeatable.",
        ),
    ] = None
    var_files: Annotated[
        list[Path] | None,
        Option("--var-file", metavar="FILE", help="A file of variables, as for terraform plan. Repeatable."),
    ] = None
    azurerm_version: Annotated[
        str | None,
        Option(
            "--azurerm-version",
            metavar="VERSION",
            help="The provider's version, in place of the lock file's.",
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        Option(
            "--exclude",
            metavar="PATTERN",
            help="Neither report nor edit these paths (as in .gitignore). Repeatable.",
        ),
    ] = None
    applied: Annotated[
        str | None,
        Option(
            "--applied",
            metavar="REV",
            help="The git revision that you last applied, such as HEAD. It tells drift from your own edits.",
        ),
    ] = None
    unsafe_fixes: Annotated[
        bool | None,
        Option(
            "--unsafe-fixes/--no-unsafe-fixes",
            show_default=False,
            help="Also make the fixes that are probably right, but cannot be shown to be safe.",
        ),
    ] = None

    def overrides(self) -> Overrides:
        if self.applied is not None and not self.applied.strip():
            raise UsageError("--applied needs a git revision, such as HEAD.")
        if self.terraform and not self.fetch_modules and not isinstance(self, TerraformOptions):
            raise UsageError("--terraform needs --fetch-modules.")
        return Overrides(
            applied=self.applied,
            config=self.config,
            exclude=tuple(self.exclude or ()),
            var_files=tuple(self.var_files or ()),
            unsafe_fixes=self.unsafe_fixes,
            azurerm_version=self.azurerm_version,
            fetching=Fetching(self.terraform) if self.fetch_modules else None,
        )


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class RuleOptions(InputOptions):
    """For the commands that run rules of the user's choice."""

    select: Annotated[
        list[str] | None,
        Option(
            "--select",
            metavar="RULES",
            autocompletion=_complete_selection,
            help='Run only these rules (comma-separated or repeated), or "all".',
        ),
    ] = None
    ignore: Annotated[
        list[str] | None,
        Option("--ignore", metavar="RULES", autocompletion=_complete_rules, help="Leave these rules out."),
    ] = None
    jobs: Jobs = None

    def overrides(self) -> Overrides:
        # An unset shell variable must not select every rule.
        if self.select and not _names(self.select):
            raise UsageError("--select needs the name of a rule. `tfmend rules` lists them.")
        return (
            super()
            .overrides()
            ._replace(select=_names(self.select), ignore=_names(self.ignore), jobs=self.jobs)
        )


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class TerraformOptions(ProgramOptions):
    """`--verify`, and the options that go with it."""

    verify: Annotated[
        str | None,
        Option(
            "--verify",
            metavar="[=plan]",
            help=(
                "Validate each affected root module before and after, or also plan it, and roll back the "
                "fixes that add an error, a replacement or a destroy."
            ),
        ),
    ] = None
    verify_timeout: Annotated[
        float | None,
        Option(
            "--verify-timeout",
            metavar="SECONDS",
            help="The time limit for each command of --verify. The default is 1800.",
        ),
    ] = None

    def verify_options(self) -> "VerifyOptions | None":
        """None without --verify. Raises UsageError."""
        timeout = self.verify_timeout
        if self.verify is None:
            if (self.terraform is not None and not self.fetch_modules) or timeout is not None:
                raise UsageError("--terraform and --verify-timeout need --verify.")
            return None
        from codemod.verify import Mode, VerifyOptions

        if self.verify not in [*Mode]:
            raise UsageError(f"--verify={self.verify} is unknown. Use --verify or --verify=plan.")
        if timeout is not None and not 0 < timeout <= 1_000_000:
            raise UsageError("--verify-timeout must be above 0, and at most 1000000.")
        return VerifyOptions(Mode(self.verify), self.terraform, timeout or VerifyOptions().timeout)


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class ReportOptions:
    """How to show the outcome."""

    output_format: Annotated[str, format_option(FORMATS)] = "text"
    output_file: OutputFile = None
    strict: Annotated[
        bool, Option("--strict", help="Exit with 1 for any finding that is left, fixable or not.")
    ] = False
    statistics: Annotated[bool, Option("--statistics", help="Count the findings of each rule.")] = False
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="List each block that a rule left alone, and why.")
    ] = False


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class PathCommand(ReportOptions, InputOptions, Command):
    """A command that runs the engine on local files."""

    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATH",
            show_default=False,
            help="Folders to search, or files to read with the rest of their module. Default: .",
        ),
    ] = None


def check_output_format(name: str, formats: Collection[str]) -> None:
    """For a command with formats of its own."""
    if name not in formats:
        raise UsageError(f'Unknown output format "{name}". The formats are {", ".join(formats)}.')


def check_output_file(path: Path | None) -> None:
    if path and is_folder(path):
        raise UsageError(f"--output-file {path} is a folder.")
    if path:
        refuse_input_names(path)


def _names(values: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(name for value in values or () for name in value.replace(",", " ").split())
