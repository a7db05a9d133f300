"""Proposes an upgrade of the provider: one request for each set of roots that must move together."""

from dataclasses import replace

from codemod.bot.policy import GroupBy
from codemod.bot.proposal import Backlog, Proposal, ProposalKind, Scan
from codemod.bot.scan_inputs import ScanInputs
from codemod.bot.survey import Survey, lacks_terraform, without_tree
from codemod.engine import Outcome, Settings
from codemod.engine.results import Move, Stage, TodoKind
from codemod.upgrade import upgrade
from codemod.verify import Verification
from codemod.verify.upgrades import Plans, verify_upgrade

_HOLDING = (TodoKind.BLOCKER, TodoKind.APPLY_FIRST)


def scan_upgrade(survey: Survey, to: int, plain: Backlog) -> Scan:
    """`plain` is what the rules leave to people."""
    # `unsafe-fixes` in a settings file is about drift. It must not raise a version over what blocks it.
    settings = replace(survey.settings, unsafe_fixes=bool(survey.options.overrides.unsafe_fixes))
    done = _upgraded(survey, settings, to)
    outcome = done.outcome
    is_verified = survey.options.verify is not None
    inputs = ScanInputs(survey.tree, survey.operator, settings, outcome, outcome, outcome, is_verified)
    # These words are stored, as digests, in markers.
    purpose = f"upgrade {to}"
    words = [
        purpose,
        *["applied upgrade"] * bool(settings.applied),
        *["unsafe upgrade"] * settings.unsafe_fixes,
    ]
    offered = inputs.offered(with_rules=False).adding(words)
    backlog = replace(plain, offered=plain.offered.adding(words))
    if lacks_terraform(outcome):
        return Scan(coverage=offered, complete=len(outcome.errors) == 1, backlog=backlog)
    moves = [_portable(survey, move) for move in outcome.moves]
    proposals = [_proposal(survey, move, done, inputs, words) for move in moves if move.changes]
    stuck = [move for move in moves if not move.changes and move.stage in (Stage.BLOCKED, Stage.APPLY_FIRST)]
    blockers = tuple(todo for move in stuck for todo in move.checklist if todo.kind in _HOLDING)
    return Scan(
        proposals=tuple(proposals),
        coverage=offered,
        complete=not outcome.errors and survey.is_complete(outcome),
        files=outcome.counts.files,
        unfixable=sum(todo.kind is TodoKind.BLOCKER for move in moves for todo in move.checklist),
        errors=survey.errors(outcome.errors),
        notes=(*(_why_stuck(survey, move) for move in stuck), *survey.notes(outcome)),
        backlog=replace(
            backlog,
            blockers=blockers,
            unseen=survey.unseen(outcome),
            needed=backlog.needed.adding([purpose] * bool(blockers)),
        ),
        requires_modules=outcome.coverage.is_required,
    )


def _upgraded(survey: Survey, settings: Settings, to: int) -> Verification:
    def run(planned: Plans) -> Outcome:
        return upgrade([survey.tree], settings, to=to, plans=[*planned, *survey.plans])

    if survey.options.verify is None:
        return Verification(run(()), ())
    return survey.verified(lambda how: verify_upgrade(run, [survey.tree], settings, how))


def _proposal(
    survey: Survey, move: Move, done: Verification, inputs: ScanInputs, words: list[str]
) -> Proposal:
    checks = survey.checks(done, move.roots)
    proposal = Proposal(
        tree=survey.tree,
        grouping=GroupBy.ROOT,
        name=survey.view.path(move.roots[0]),
        changes=move.changes,
        fixed=tuple(finding for finding in move.findings if finding.applied),
        left=(),
        rules=done.outcome.rules,
        coverage=inputs.of(words, move.roots),
        checks=checks,
        kind=ProposalKind.UPGRADE,
        roots=move.roots,
        shows=inputs.shown((), has_checks=bool(checks)),
        move=move,
    )
    return survey.completed(proposal, done.outcome)


def _portable(survey: Survey, move: Move) -> Move:
    todos = (todo._replace(message=without_tree(todo.message, survey.tree)) for todo in move.checklist)
    return move._replace(checklist=tuple(todos))


def _why_stuck(survey: Survey, move: Move) -> str:
    first = next((todo for todo in move.checklist if todo.kind in _HOLDING), None)
    why = f" {survey.view.place(first.path, first.line)}: {first.message}" if first else ""
    return f"{survey.view.path(move.roots[0])} {move.title}, and there is nothing to propose.{why}"
