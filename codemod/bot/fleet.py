"""Visits many repositories side by side. One that fails does not stop the others."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, partial

from codemod.bot.client import Clock
from codemod.bot.clone import split_author
from codemod.bot.errors import BotError, explain
from codemod.bot.forges import Forge, connect
from codemod.bot.options import Policy, Selection
from codemod.bot.proposal import Scan
from codemod.bot.results import Action, Visit
from codemod.bot.scan import scan
from codemod.bot.servers import Server
from codemod.bot.settings import Location, ScanOptions, check_options
from codemod.bot.targets import Target, find_targets
from codemod.bot.tokens import Secrets
from codemod.bot.visit import NO_TERRAFORM, visit
from codemod.bot.workers import Workers
from codemod.engine import ExitCode
from codemod.errors import UsageError
from codemod.processes import cores

Progress = Callable[[int, int], None]


class _Brake:
    """Carries Ctrl-C to the other threads, which stop at their next wait or scan."""

    def __init__(self) -> None:
        self._pulled = threading.Event()

    def pull(self) -> None:
        self._pulled.set()

    def sleep(self, seconds: float) -> None:
        if self._pulled.wait(seconds):
            raise KeyboardInterrupt

    def around(self, scanner: Callable[[Location], Scan], location: Location) -> Scan:
        self.sleep(0)
        scanned = scanner(location)
        self.sleep(0)
        return scanned


def run_fleet(
    selection: Selection, policy: Policy, options: ScanOptions, progress: Progress | None = None
) -> list[Visit]:
    """The visits, in the order of the selection. Raises UsageError."""
    environ = dict(os.environ)
    secrets = Secrets(environ)
    with secrets.withheld():
        try:
            split_author(policy.author)
            check_options(options, fleet=selection.is_fleet)
            visits = _run(selection, policy, options, environ, progress)
        except BotError as error:
            raise UsageError(secrets.redact(str(error))) from None
    if not selection.is_fleet:
        # In a fleet, such a repository is to be expected.
        visits = [
            replace(v, skipped="", errors=("No Terraform file found.",)) if v.skipped == NO_TERRAFORM else v
            for v in visits
        ]
    return [each.redacted(secrets.redact) for each in visits]


def exit_code(visits: Sequence[Visit], *, strict: bool) -> ExitCode:
    if any(each.errors for each in visits):
        return ExitCode.ERROR
    left = any(each.held_back or each.unfixable or each.count(Action.HOLD) for each in visits)
    return ExitCode.CHANGES if strict and left else ExitCode.CLEAN


def _run(
    selection: Selection,
    policy: Policy,
    options: ScanOptions,
    environ: Mapping[str, str],
    progress: Progress | None,
) -> list[Visit]:
    brake = _Brake()
    clock = Clock(sleep=brake.sleep)
    with ExitStack() as stack:

        @cache
        def connect_once(server: Server) -> Forge:
            forge = connect(server, clock)
            stack.callback(forge.client.close)
            return forge

        targets = find_targets(selection, environ, connect_once)
        jobs = options.overrides.jobs or cores()
        if jobs == 1 or len(targets) <= 1:
            return _in_turn(targets, partial(_visit, policy, partial(scan, options), clock), progress)
        single = replace(options, overrides=replace(options.overrides, jobs=1))
        workers = stack.enter_context(closing(Workers(jobs, single)))
        # Twice as many threads as scans, since much of a visit is spent waiting for the forge.
        work = partial(_visit, policy, partial(brake.around, workers.scan), clock)
        return _side_by_side(targets, work, 2 * jobs, brake, progress)


def _visit(
    policy: Policy, scanner: Callable[[Location], Scan], clock: Clock, target: Target | Visit
) -> Visit:
    if isinstance(target, Visit):
        return target
    try:
        return visit(target, policy, scanner, clock)
    except Exception as error:
        return Visit(target.name, errors=(explain(error),))


def _in_turn(
    targets: Sequence[Target | Visit], work: Callable[[Target | Visit], Visit], progress: Progress | None
) -> list[Visit]:
    visits = []
    for target in targets:
        visits.append(work(target))
        if progress:
            progress(len(visits), len(targets))
    return visits


def _side_by_side(
    targets: Sequence[Target | Visit],
    work: Callable[[Target | Visit], Visit],
    threads: int,
    brake: _Brake,
    progress: Progress | None,
) -> list[Visit]:
    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(work, target) for target in targets]
        for done, _ in enumerate(as_completed(futures), 1):
            if progress:
                progress(done, len(futures))
        return [future.result() for future in futures]
    finally:
        brake.pull()
        pool.shutdown(cancel_futures=True)
