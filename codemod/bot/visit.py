"""One repository, from the clone to its pull requests."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from codemod.bot.client import Clock
from codemod.bot.clone import Clone
from codemod.bot.errors import BotError
from codemod.bot.lifecycle import Lifecycle
from codemod.bot.options import Policy
from codemod.bot.proposal import Scan
from codemod.bot.remote import Remote
from codemod.bot.results import Visit
from codemod.bot.settings import Location
from codemod.bot.targets import Target

NO_TERRAFORM = "it has no Terraform files"


def visit(target: Target, policy: Policy, scan: Callable[[Location], Scan], clock: Clock) -> Visit:
    forge = target.forge
    if not forge.server.token and not policy.dry_run:
        raise BotError(f"There is no token for {forge.server.api.host}. {forge.server.token_source}")
    if isinstance(target.source, Remote):
        given, repository = target.source, forge.repository(target.source)
    else:
        given, repository = None, target.source
    remote = forge.server.clone_remote(given, repository.reported, repository.home)
    if repository.archived:
        return Visit(target.name, skipped="it is read-only")
    authorization = forge.git_authorization() if forge.server.token and remote.is_web else None
    with TemporaryDirectory(prefix="tfmend-", ignore_cleanup_errors=True) as scratch:
        clone = Clone(Path(scratch), remote.url, authorization, clock)
        if not clone.fetch(policy.base or repository.default_branch):
            return Visit(target.name, skipped="it is empty")
        leaving = clone.check_out()
        applied = clone.applied(policy.applied) if policy.applied else None
        scanned = scan(Location(clone.tree, target.checkout, applied))
        notes = [f"{name} is a symlink that leaves the repository, so it was not read." for name in leaving]
        has_terraform = scanned.files or scanned.errors
        life = Lifecycle(forge, repository, clone, scanned, policy)
        # Requests may be left from the time when it had some.
        if has_terraform or clone.tips:
            life.run()
    return Visit(
        target.name,
        steps=tuple(life.steps),
        skipped="" if has_terraform or life.steps else NO_TERRAFORM,
        held_back=scanned.held_back,
        unfixable=scanned.unfixable,
        errors=(*scanned.errors, *life.errors),
        notes=(*notes, *scanned.notes),
    )
