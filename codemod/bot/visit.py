"""One repository, from the clone to its pull requests."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from codemod.bot.client import Clock
from codemod.bot.clone import Clone
from codemod.bot.errors import BotError
from codemod.bot.forges import Repository
from codemod.bot.lifecycle import Lifecycle
from codemod.bot.options import Policy
from codemod.bot.proposal import Scan
from codemod.bot.remote import parse_remote
from codemod.bot.results import Visit
from codemod.bot.settings import Location
from codemod.bot.targets import Target

NO_TERRAFORM = "it has no Terraform files"


def visit(target: Target, policy: Policy, scan: Callable[[Location], Scan], clock: Clock) -> Visit:
    forge = target.forge
    if not forge.server.token and not policy.dry_run:
        raise BotError(f"There is no token for {forge.server.api.host}. {forge.server.token_source}")
    repository = target.repository or forge.repository(target.remote)
    if repository.archived:
        return Visit(target.name, skipped="it is read-only")
    base = policy.base or repository.default_branch
    with TemporaryDirectory(prefix="tfmend-", ignore_cleanup_errors=True) as scratch:
        clone = Clone(Path(scratch), *_git_access(target, repository), clock)
        if not (base and clone.fetch(base)):
            if policy.base:
                raise BotError(f'It has no branch "{base}".')
            return Visit(target.name, skipped="it is empty")
        leaving = clone.check_out()
        scanned = scan(Location(clone.tree, target.checkout))
        notes = [f"{name} is a symlink that leaves the repository, so it was not read." for name in leaving]
        if not (scanned.files or scanned.errors):
            return Visit(target.name, skipped=NO_TERRAFORM, notes=tuple(notes))
        life = Lifecycle(forge, repository, clone, scanned, policy)
        life.run()
    return Visit(
        target.name,
        steps=tuple(life.steps),
        held_back=scanned.held_back,
        unfixable=scanned.unfixable,
        errors=(*scanned.errors, *life.errors),
        notes=(*notes, *scanned.notes),
    )


def _git_access(target: Target, repository: Repository) -> tuple[str, str | None]:
    """The URL to clone, and the header for it. The forge's own URL is right even after a rename."""
    server, given = target.forge.server, target.remote
    if given.folder:
        return given.url, None
    reported = parse_remote(repository.clone_url)
    remotes = [reported] if reported.origin == given.origin else [given, reported]
    for remote in remotes:
        if server.may_get_token(remote):
            return remote.url, target.forge.git_authorization() if server.token else None
    raise BotError(
        f"Its clone URL is on {reported.origin}, where the token for {server.api.origin} is not sent."
    )
