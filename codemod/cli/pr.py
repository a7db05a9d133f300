"""The command `pr`."""

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codemod.bot.policy import DEFAULT_AUTHOR, DEFAULT_MAX_OPEN, FleetSelection, ForgeKind, GroupBy, Policy
from codemod.cli.inputs import STDIN, load_plans, named_files, split_plan_argument
from codemod.cli.options import (
    Command,
    OutputFile,
    RuleOptions,
    TerraformOptions,
    check_output_file,
    check_output_format,
    format_option,
)
from codemod.cli.output import progress_bar, results_stream, view_for, write_results, write_stderr
from codemod.engine.conventions import Conventions, people, template, title_template, work_items
from codemod.engine.paths import refuse_inputs
from codemod.errors import UsageError
from codemod.syntax.decoding import decode


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class FleetOptions:
    """Which repositories, on which forge."""

    repositories: Annotated[
        list[str] | None,
        Argument(
            metavar="[REPO]...",
            show_default=False,
            help="Clone URLs, checkouts (for their origin) or bare repositories. Default: this checkout.",
        ),
    ] = None
    repos_from: Annotated[
        str | None,
        Option("--repos-from", metavar="FILE", help="A file with one REPO on each line; - is stdin."),
    ] = None
    organisations: Annotated[
        list[str] | None,
        Option("--org", metavar="NAME", help="Every repository of an organisation or group."),
    ] = None
    filters: Annotated[
        list[str] | None,
        Option("--filter", metavar="PATTERN", help="With --org, only names like this; !PATTERN leaves out."),
    ] = None
    shard: Annotated[str, Option("--shard", metavar="I/N", help="Visit only the I-th of N shares.")] = "1/1"
    forge: Annotated[ForgeKind | None, Option("--forge", help="The default is guessed from the URL.")] = None
    api_url: Annotated[
        str | None,
        Option("--api-url", metavar="URL", help="The forge's API, such as https://HOST/api/v1."),
    ] = None

    def selection(self) -> FleetSelection:
        repositories = self.repositories or []
        if self.filters and not self.organisations:
            raise UsageError("--filter needs --org.")
        if self.repos_from is not None:
            repositories = [*repositories, *_listed(self.repos_from)]
        elif not (repositories or self.organisations):
            repositories = [os.curdir]
        return FleetSelection(
            repositories=tuple(repositories),
            organisations=tuple(self.organisations or ()),
            filters=tuple(self.filters or ()),
            shard=_shard(self.shard),
            forge=self.forge,
            api_url=self.api_url,
        )


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class RequestOptions:
    """How pull requests are made."""

    group_by: Annotated[GroupBy, Option("--group-by", help="One pull request for each of these.")] = (
        GroupBy.RULE
    )
    base: Annotated[
        str | None,
        Option("--base", metavar="BRANCH", help="The branch to fix, in place of the default branch."),
    ] = None
    labels: Annotated[
        list[str] | None, Option("--label", metavar="NAME", help="A label for new pull requests. Repeatable.")
    ] = None
    draft: Annotated[bool, Option("--draft", help="Open pull requests as drafts.")] = False
    signoff: Annotated[bool, Option("--signoff", help="Add Signed-off-by to each commit.")] = False
    author: Annotated[str, Option("--author", metavar='"NAME <EMAIL>"', help="Of commits.")] = DEFAULT_AUTHOR
    max_open: Annotated[
        int, Option("--max-open", metavar="N", min=0, help="The most open pull requests for one base branch.")
    ] = DEFAULT_MAX_OPEN
    dry_run: Annotated[
        bool, Option("--dry-run", help="Write nothing, and print each action, title, body and patch.")
    ] = False

    def policy(self) -> Policy:
        if self.base is not None and not re.fullmatch(r"[^\s~^:?*\[\\]+", self.base):
            raise UsageError(f'--base "{self.base}" is not the name of a branch.')
        return Policy(
            base=self.base and self.base.removeprefix("refs/heads/"),
            labels=tuple(dict.fromkeys(_split(self.labels))),
            draft=self.draft,
            signoff=self.signoff,
            author=self.author,
            max_open=self.max_open,
            dry_run=self.dry_run,
        )


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class ConventionOptions:
    """What the `[pr]` table of tfmend.toml can also set."""

    title: Annotated[
        str | None,
        Option("--title", metavar="TEMPLATE", help="The title, with {summary}, {rule} and {root}."),
    ] = None
    commit_message: Annotated[
        str | None,
        Option("--commit-message", metavar="TEMPLATE", help="As for --title, which is its default subject."),
    ] = None
    reviewers: Annotated[
        list[str] | None,
        Option(
            "--reviewer", metavar="NAME", help="A user or ORG/TEAM to review new pull requests. Repeatable."
        ),
    ] = None
    assignees: Annotated[
        list[str] | None, Option("--assignee", metavar="NAME", help="A user to assign them to. Repeatable.")
    ] = None
    work_items: Annotated[
        list[str] | None,
        Option("--work-item", metavar="ID", help="On Azure DevOps, a work item to link to them. Repeatable."),
    ] = None
    dashboard: Annotated[
        bool | None,
        Option(
            "--dashboard/--no-dashboard",
            show_default=False,
            help="Keep one issue with what no pull request fixes.",
        ),
    ] = None

    def conventions(self) -> Conventions:
        return Conventions(
            title_template(self.title, "--title"),
            template(self.commit_message, "--commit-message"),
            people(_split(self.reviewers), "--reviewer"),
            people(_split(self.assignees), "--assignee"),
            work_items(_split(self.work_items), "--work-item"),
            self.dashboard,
        )


@dataclass(kw_only=True, eq=False, repr=False)
class PrCommand(TerraformOptions, RuleOptions, FleetOptions, ConventionOptions, RequestOptions, Command):
    """Open and maintain pull requests with the fixes.

    It works in a clone of its own. The token comes from TFMEND_TOKEN, or else GITHUB_TOKEN, GITLAB_TOKEN,
    AZURE_DEVOPS_EXT_PAT, SYSTEM_ACCESSTOKEN or GITEA_TOKEN, and goes only to the forge's own host.
    """

    adopt: Annotated[
        bool, Option("--adopt", help="Also propose what a --plan shows was changed outside, as a draft.")
    ] = False
    upgrade: Annotated[
        int | None,
        Option(
            "--upgrade", metavar="4|5", help="Propose this major release of azurerm, in place of the fixes."
        ),
    ] = None
    output_format: Annotated[str, format_option(("text", "json"))] = "text"
    output_file: OutputFile = None
    strict: Annotated[
        bool, Option("--strict", help="Exit with 1 for any finding that no pull request fixes.")
    ] = False
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show every note of every repository.")] = False

    def run(self) -> int:
        # The bot and httpx would slow the start of every other command.
        from codemod.bot.fleet import exit_code, run_fleet
        from codemod.bot.scan_settings import ScanOptions
        from codemod.bot.visits import FORMATS, render_summary

        check_output_format(self.output_format, FORMATS)
        check_output_file(self.output_file)
        refuse_inputs(
            self.output_file, [*named_files(self), Path(self.repos_from) if self.repos_from else None]
        )
        selection, policy = self.selection(), replace(self.policy(), applied=self.applied)
        if self.plans and selection.is_fleet:
            raise UsageError("A plan belongs to one repository, so --plan cannot be used on several.")
        if self.adopt and self.upgrade is not None:
            raise UsageError("--adopt and --upgrade each need a run of their own.")
        if self.adopt and not self.plans:
            raise UsageError("--adopt needs a plan: --plan FILE, from `terraform show -json`.")
        # ROOT is a folder of the repository, so it need not exist here.
        plans = tuple(load_plans(map(split_plan_argument, self.plans or ())))
        scanning = ScanOptions(
            self.overrides(),
            plans,
            self.verify_options(),
            self.group_by,
            self.conventions(),
            self.adopt,
            self.upgrade,
        )
        with progress_bar("Repositories") as progress:
            visits = run_fleet(selection, policy, scanning, progress)
        try:
            view = view_for(results_stream(self.output_file))
            write_results(FORMATS[self.output_format](visits, view, self.dry_run), self.output_file)
        finally:
            view = replace(view_for(sys.stderr), verbose=self.verbose)
            write_stderr(render_summary(visits, view, self.dry_run))
        return exit_code(visits, strict=self.strict)


def _split(values: list[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch("([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f'--shard must read I/N, with I from 1 to N, not "{text}".')
    return int(match[1]), int(match[2])


def _listed(source: str) -> list[str]:
    try:
        text = decode(sys.stdin.buffer.read() if source == STDIN else Path(source).read_bytes())
    except OSError as error:
        raise UsageError(f"--repos-from {source}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"--repos-from {source}: it is not UTF-8 text.") from None
    lines = [entry for line in text.splitlines() if (entry := re.sub(r"(^|\s)#.*", "", line).strip())]
    if not lines:
        raise UsageError(f"--repos-from {source}: it names no repository.")
    return lines
