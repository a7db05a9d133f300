"""The options that commands share, each defined once, and the groups in which commands take them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from codemod.engine import Overrides, is_folder
from codemod.engine.paths import refuse_input_names
from codemod.errors import UsageError
from codemod.report import FORMATS

VERIFY_MODES = ("validate", "plan")


class Option:
    """Stands for `typer.Option`, so that a command can be loaded without typer."""

    def __init__(self, *flags: str, **settings: Any) -> None:
        self.flags, self.settings = flags, settings


class Argument(Option):
    """Stands for `typer.Argument`."""


Paths = Annotated[
    list[Path] | None,
    Argument(
        metavar="PATH",
        show_default=False,
        help="Folders to search, or files to read with the rest of their module. Default: .",
    ),
]
Select = Annotated[
    list[str] | None,
    Option("--select", metavar="RULES", help='Run only these rules (comma-separated or repeated), or "all".'),
]
Ignore = Annotated[list[str] | None, Option("--ignore", metavar="RULES", help="Leave these rules out.")]
UnsafeFixes = Annotated[
    bool | None,
    Option(
        "--unsafe-fixes/--no-unsafe-fixes",
        show_default=False,
        help="Include the fixes that rest on something that the files do not show.",
    ),
]
Plans = Annotated[
    list[str] | None,
    Option(
        "--plan", metavar="[ROOT=]FILE", help="A plan, as JSON or text, for evidence; - is stdin. Repeatable."
    ),
]
Applied = Annotated[
    str | None,
    Option("--applied", metavar="REV", help="The git revision that was last applied, such as HEAD."),
]
VarFiles = Annotated[
    list[Path] | None,
    Option("--var-file", metavar="FILE", help="A file of variables, as for terraform plan. Repeatable."),
]
AzurermVersion = Annotated[
    str | None,
    Option(
        "--azurerm-version", metavar="VERSION", help="The provider's version, in place of the lock file's."
    ),
]
Exclude = Annotated[
    list[str] | None,
    Option(
        "--exclude",
        metavar="PATTERN",
        help="Neither report nor edit these paths (as in .gitignore). Repeatable.",
    ),
]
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
OutputFormat = Annotated[str, Option("--output-format", metavar="FORMAT", help=f"{', '.join(FORMATS)}.")]
OutputFile = Annotated[
    Path | None, Option("--output-file", metavar="FILE", help="Write the results here, not to stdout.")
]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 for any finding that is left, fixable or not.")]
Statistics = Annotated[bool, Option("--statistics", help="Count the findings of each rule.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="List each block that a rule left alone, and why.")]


@dataclass(frozen=True, slots=True)
class RunOptions:
    """What to run."""

    select: Select = None
    ignore: Ignore = None
    unsafe_fixes: UnsafeFixes = None
    plans: Plans = None
    applied: Applied = None
    var_files: VarFiles = None
    azurerm_version: AzurermVersion = None
    exclude: Exclude = None
    config: Config = None
    jobs: Jobs = None

    def overrides(self) -> Overrides:
        # An unset shell variable must not select every rule.
        if self.select and not _names(self.select):
            raise UsageError("--select needs the name of a rule. `tfmend rules` lists them.")
        if self.applied is not None and not self.applied.strip():
            raise UsageError("--applied needs a git revision, such as HEAD.")
        return Overrides(
            applied=self.applied,
            config=self.config,
            select=_names(self.select),
            ignore=_names(self.ignore),
            exclude=tuple(self.exclude or ()),
            var_files=tuple(self.var_files or ()),
            unsafe_fixes=self.unsafe_fixes,
            azurerm_version=self.azurerm_version,
            jobs=self.jobs,
        )


@dataclass(frozen=True, slots=True)
class ReportOptions:
    """How to show the outcome."""

    output_format: OutputFormat = "text"
    output_file: OutputFile = None
    strict: Strict = False
    statistics: Statistics = False
    verbose: Verbose = False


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
