"""The rule that runs a table of rows."""

from collections.abc import Iterator, Sequence

from codemod.rules.context import Context
from codemod.rules.finding import Finding, Refusal, listed
from codemod.rules.ignores import unignored
from codemod.rules.rows.fixes import ignoring, stating
from codemod.rules.rows.rows import Match, Matcher, Row
from codemod.rules.rows.selection import keywords_of, resources_like
from codemod.rules.rule import Transform
from codemod.syntax import AttributePath, format_path
from codemod.terraform import Declaration, Instance


class IgnoreRule(Transform):
    """A subclass gives `name`, `doc`, `harm` and `rows`. Unless given, the keywords follow from the rows."""

    rows: Sequence[Row]

    def __init__(self) -> None:
        self.needs_plan = all(row.needs_plan for row in self.rows)
        self.keywords = self.keywords or keywords_of(
            word
            for row in self.rows
            for word in ([row.pointed_to_by.type] if row.pointed_to_by else row.types)
        )

    def check(self, context: Context) -> Iterator[Finding]:
        matcher = Matcher(context)
        live_rows = [row for row in self.rows if context.evidence.plans or not row.needs_plan]
        for subject in dict.fromkeys(row.subject for row in live_rows):
            rows = [row for row in live_rows if row.subject == subject]
            for instance in _one_of_each_block(context, matcher, rows):
                fitting = [row for row in rows if row.covers(instance.type)]
                matches = [matcher.first(fitting, each) for each in context.workspace.siblings(instance)]
                if reason := _why_left(matches):
                    context.skip(instance.block, reason)
                else:
                    yield _finding(context, matches)


def _one_of_each_block(context: Context, matcher: Matcher, rows: Sequence[Row]) -> list[Instance]:
    """The rarest evidence leads the way, so that no block is evaluated only to be left."""
    blocks: dict[tuple[Declaration, Declaration], Instance] = {}
    for row in rows:
        if row.needs_plan:
            found = list(context.evidence.instances())
        elif row.among:
            found = matcher.among(row.among)
        elif row.pointed_to_by:
            found = list(matcher.linked(row.pointed_to_by))
        else:
            found = [resource.instances[0] for resource in resources_like(context, row.types)]
        for instance in found:
            if instance.scope.config.selected and not instance.is_data and row.covers(instance.type):
                blocks.setdefault((instance.block, instance.declaration), instance)
    return list(blocks.values())


def _why_left(matches: Sequence[Match]) -> str | None:
    judged = [match for match in matches if match.instance.scope.config.selected]
    fitting = [match for match in judged if match.fits]
    if not fitting:
        return judged[0].verdict.reason
    if any(match.intended for match in fitting):
        return "the plan makes a change that someone may intend"
    if fitting[0].row.ignore and not _missing(fitting):
        return "it is ignored already"
    return None


def _missing(matches: Sequence[Match]) -> tuple[AttributePath, ...]:
    return unignored(matches[0].instance, (path for match in matches for path in match.paths))


def _finding(context: Context, siblings: Sequence[Match]) -> Finding:
    # The match that has the most to show speaks for the block.
    matches = sorted(
        (match for match in siblings if match.fits), key=lambda match: (not match.symptoms, -len(match.paths))
    )
    row, block, chain = matches[0].row, matches[0].instance.block, matches[0].verdict.chain
    paths = _missing(matches)
    names = listed(map(format_path, paths))
    message = row.problem.replace("{paths}", names)
    if not paths:
        return Finding(block, message, chain=chain, subject=row.subject)
    try:
        others = [match for match in siblings if not match.fits]
        fix = stating(context, matches) or ignoring(
            matches, others, paths, row.effect.replace("{paths}", names)
        )
    except Refusal as refusal:
        return Finding(
            block, f"{message} Cannot ignore {names}: {refusal}.", chain=chain, subject=row.subject
        )
    return Finding(block, message, fix, chain, row.subject)
